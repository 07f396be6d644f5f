#include "io/tables/split.hpp"
#include "io/tables/text_reader.hpp"
#include "io/text.hpp"

#include "catch.hpp"
#include "scenes/random.hpp"
#include "support/files.hpp"

#include <ocellus/error.hpp>
#include <ocellus/io/file.hpp>

#include <cmath>
#include <locale>

using namespace ocellus;
using namespace ocellus::io::detail;

namespace {

using Rows = std::vector<std::vector<double>>;

Rows rows_of(const std::string& bytes) {
    const test::TemporaryFolder folder;
    const auto file = folder.path() / "table.txt";
    io::write_file(file, bytes);
    const std::string text = read_text(file);
    Rows rows;
    for (TextReader reader(file, text); reader.next();) {
        rows.push_back(reader.numbers());
    }
    return rows;
}

std::vector<std::string> fields_of(const std::string& line) {
    TextReader reader("line", line);
    REQUIRE(reader.next());
    return {reader.fields().begin(), reader.fields().end()};
}

struct DecimalComma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
};

} // namespace

TEST_CASE("a table reads the same however it was saved") {
    const std::string text =
        GENERATE("1.5 -2 3e2\n4 5.25 6\n", "1.5,-2,3e2\r\n4,5.25,6", "1.5, -2, 300\r4, 5.25, 6\r",
                 "\xEF\xBB\xBF"
                 "1.5\t-2\t3E2\n4 \t5.25  6\n",
                 "1,5, -2, 300\n4, 5,25, 6,\n", "1,5;-2;3e2;\n;;;\n4;5,25;6;\n",
                 "1,5 -2 300\n4\t5,25\t+6\n", "\"1,5\",\"-2\",\"300\"\n\"4\",\"5,25\",\"6\"\n",
                 "# title\n\n  1.5 -2 300 # note\n// more\n% and more\n4,\t5.25,\t6,,\n \n");
    CAPTURE(text);
    CHECK(rows_of(text) == Rows{{1.5, -2, 300}, {4, 5.25, 6}});
}

TEST_CASE("names keep their spaces, commas and number signs") {
    using Fields = std::vector<std::string>;
    CHECK(fields_of("my shot #2.png,10,20") == Fields{"my shot #2.png", "10", "20"});
    CHECK(fields_of("my shot.png\t10\t20") == Fields{"my shot.png", "10", "20"});
    CHECK(fields_of("a, b.png;10;20") == Fields{"a, b.png", "10", "20"});
    CHECK(fields_of("\"a;b c.png\" 10 20") == Fields{"a;b c.png", "10", "20"});
    CHECK(fields_of("1,,3") == Fields{"1", "", "3"});
}

TEST_CASE("what is not a number is named with its file and line") {
    CHECK_THROWS_WITH(rows_of("1;2\n\n1.234,5;2\n"), mentions("table.txt: line 3: \"1.234,5\""));
    CHECK_THROWS_WITH(rows_of(std::string("1\0"
                                          "2\0",
                                          4)),
                      mentions("binary"));
    TextReader reader("table.txt", "7 2.5 1e300");
    REQUIRE(reader.next());
    CHECK(reader.integer(0) == 7);
    CHECK_THROWS_WITH(reader.integer(1), mentions("not a whole number"));
    CHECK_THROWS_WITH(reader.integer(2), mentions("too large"));
    CHECK_THROWS_WITH(reader.number(3), mentions("at least 4 values"));
    for (const char* text : {"", "+", "+-1", "3 m", "1,2,3", "0x10", "1e999"}) {
        CHECK_FALSE(parse_number(text));
    }
}

TEST_CASE("a spreadsheet's errors and thousands are not misread in silence") {
    CHECK_THROWS_WITH(rows_of("1,2\n#DIV/0!,3\n"), mentions("line 2: \"#DIV/0!\""));
    CHECK_THROWS_WITH(rows_of("1\t#N/A\t3\n"), mentions("#N/A"));
    CHECK_THROWS_WITH(rows_of("1,200\t3.5\n"), mentions("\"1,200\" is ambiguous"));
    CHECK_THROWS_WITH(rows_of("3,5;-1.200\n"), mentions("\"-1.200\" is ambiguous"));
    CHECK(rows_of("1,200;3,5\n1.200,3.5\n") == Rows{{1.2, 3.5}, {1.2, 3.5}});
}

TEST_CASE("a header's binary body is left as it is") {
    const std::string bytes("DATA binary\r\n\n\0#", 16);
    TextReader reader("cloud", bytes);
    REQUIRE(reader.next());
    CHECK(reader.line() == "DATA binary");
    CHECK(reader.rest() == bytes.substr(13));
}

TEST_CASE("lists and matrices give all their numbers") {
    using Numbers = std::vector<double>;
    CHECK(parse_numbers("[1, 2,\n 3]") == Numbers{1, 2, 3});
    CHECK(parse_numbers("[1,2]") == Numbers{1, 2});
    CHECK(parse_numbers("1,2") == Numbers{1.2});
    CHECK(parse_numbers("[1,5 0; 0 2,5]") == Numbers{1.5, 0, 0, 2.5});
    CHECK_FALSE(parse_numbers("1 two"));
}

TEST_CASE("numbers survive the trip through text under a decimal-comma locale") {
    const std::locale before = std::locale::global(std::locale({}, new DecimalComma));
    test::Random random(1);
    int exact = 0;
    for (int i = 0; i < 1000; ++i) {
        const double value = std::ldexp(random.normal(), random.integer(-300, 300));
        exact += parse_number(format_number(value)) == value ? 1 : 0;
    }
    const std::string tenth = format_number(0.1F);
    std::locale::global(before);
    CHECK(exact == 1000);
    CHECK(tenth == "0.1");
}

TEST_CASE("text that Windows saved as UTF-16 is read") {
    using namespace std::string_literals;
    const test::TemporaryFolder folder;
    const auto read = [&](const std::string& bytes) {
        io::write_file(folder.path() / "a.txt", bytes);
        return read_text(folder.path() / "a.txt");
    };
    CHECK(read("\xFF\xFEx\0\xE9\0\r\0\n\0"s) == "x\xC3\xA9\n");
    CHECK(read("\xFE\xFF\0x\xD8\x3D\xDE\x01"s) == "x\xF0\x9F\x98\x81");
    CHECK_THROWS_WITH(read("\xFE\xFF\xD8\x3D\0x"s), mentions("a.txt: is damaged UTF-16"));
    CHECK(read(std::string(3 << 20, 'x')).size() == 3 << 20);
    CHECK_THROWS_WITH(read(std::string(3 << 20, 'x') + '\0'), mentions("binary"));
}
