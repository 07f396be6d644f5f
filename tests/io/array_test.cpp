#include "catch.hpp"
#include "scenes/random.hpp"
#include "support/device.hpp"
#include "support/files.hpp"

#include <ocellus/io/array.hpp>
#include <ocellus/io/file.hpp>

#include <algorithm>
#include <cmath>

using namespace ocellus;
using namespace std::string_literals;

namespace {

using Shape = std::vector<std::size_t>;
using Values = std::vector<double>;

template <class Reader> io::Array read_bytes(Reader read, const std::string& bytes) {
    const test::TemporaryFolder folder;
    io::write_file(folder.path() / "array", bytes);
    return read(folder.path() / "array");
}

io::Array npy(const std::string& type, const std::string& order, const std::string& shape,
              const std::string& body) {
    const std::string header =
        "{'descr': " + type + ", 'fortran_order': " + order + ", 'shape': " + shape + ", }\n";
    return read_bytes(io::read_npy,
                      "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + body);
}

io::Array netpbm(const std::string& bytes) {
    return read_bytes([](const auto& file) { return io::read_netpbm(file); }, bytes);
}

} // namespace

TEST_CASE(".npy files are read in any byte order and axis order") {
    CHECK(npy("'<i2'", "False", "(2,)", "\1\0\xFE\xFF"s).to_doubles() == Values{1, -2});
    CHECK(npy("'>u2'", "False", "(2,)", "\1\0\0\2"s).to_doubles() == Values{256, 2});
    CHECK(npy("'|b1'", "False", "()", "\1"s).to_doubles() == Values{1});
    CHECK(npy("'<f2'", "False", "(4,)", "\0\x3C\0\xC1\1\0\0\x7C"s).to_doubles() ==
          Values{1, -2.5, 0x1p-24, HUGE_VAL});
    const io::Array columns = npy("'|u1'", "True", "(2, 3)", "\1\4\2\5\3\6");
    CHECK(columns.shape == Shape{2, 3});
    CHECK(columns.to_doubles() == Values{1, 2, 3, 4, 5, 6});
    CHECK(columns.data<float>() == nullptr);
    CHECK(npy("'<f4'", "False", "(0, 3)", "").shape == Shape{0, 3});
}

TEST_CASE("booleans that are read and written again stay booleans") {
    const test::TemporaryFolder folder;
    io::write_npy(folder.path() / "a.npy", npy("'|b1'", "False", "(2,)", "\1\0"s).view());
    CHECK(io::read_npy(folder.path() / "a.npy").holds_booleans);
}

TEST_CASE("the shape of an .npy file is read from its header alone") {
    const test::TemporaryFolder folder;
    const auto file = folder.path() / "a.npy";
    const std::vector<float> values(30);
    io::write_npy(file, {values.data(), {2, 5, 3}});
    std::filesystem::resize_file(file, std::filesystem::file_size(file) - 30 * sizeof(float));
    CHECK(io::read_npy_shape(file) == Shape{2, 5, 3});
    CHECK_THROWS_WITH(io::read_npy(file), mentions("truncated"));
}

TEST_CASE("a bad .npy header is refused before anything is allocated") {
    CHECK_THROWS_WITH(npy("'<f4'", "False", "(1000000000, 3)", "1234"), mentions("truncated"));
    CHECK_THROWS_WITH(npy("'<f4'", "False", "(4294967296, 4294967296)", ""), mentions("limit"));
    CHECK_THROWS_WITH(npy("'<f4'", "False", "(-1,)", ""), mentions("bad shape"));
    CHECK_THROWS_WITH(npy("'|O'", "False", "(1,)", ""), mentions("plain array"));
    CHECK_THROWS_WITH(npy("'<f16'", "False", "(1,)", ""), mentions("plain array"));
    CHECK_THROWS_WITH(read_bytes(io::read_npy, "PK"), mentions("not a NumPy"));
}

TEST_CASE("PGM, PPM and PFM are read as their specifications lay them out") {
    CHECK(netpbm("P5 # grey\n2 1\n255\n\n "s).to_doubles() == Values{10, 32});
    CHECK(netpbm("P5\r\n1 2\r\n255\r\n\1\2"s).to_doubles() == Values{1, 2});
    CHECK(netpbm("P5 1 1 65535\n\1\2"s).to_doubles() == Values{258});
    CHECK(netpbm("P2 2 1 1000\n7 # note\n999").to_doubles() == Values{7, 999});
    CHECK(netpbm("P3 1 1 255 1 2 3\n").shape == Shape{1, 1, 3});
    CHECK(netpbm("Pf\n1 2\n-1.0\n\0\0\x80\x3F\0\0\0\x40"s).to_doubles() == Values{2, 1});
    CHECK(netpbm("Pf\n1 1\n1\n\x3F\x80\0\0"s).to_doubles() == Values{1});

    CHECK_THROWS_WITH(netpbm("P6 30000 30000 255\nabc"), mentions("truncated"));
    CHECK_THROWS_WITH(netpbm("P2 30000 30000 255\n1 2 3"), mentions("truncated"));
    CHECK_THROWS_WITH(netpbm("P5 100000 100000 255\n"), mentions("past the limit"));
    CHECK_THROWS_WITH(netpbm("P5 0 1 255\n"), mentions("width"));
    CHECK_THROWS_WITH(netpbm("GIF89a"), mentions("is not PGM"));
}

TEMPLATE_TEST_CASE("pictures of any size survive writing and reading", "", std::uint8_t,
                   std::uint16_t, float) {
    const test::TemporaryFolder folder;
    const auto file = folder.path() / "picture";
    test::Random random(3);
    const auto side = [&] { return static_cast<std::size_t>(random.integer(1, 40)); };
    for (int round = 0; round < 10; ++round) {
        const Shape shape = round % 2 == 0 ? Shape{side(), side()} : Shape{side(), side(), 3};
        std::vector<TestType> values(shape[0] * shape[1] * (shape.size() == 3 ? 3 : 1));
        std::generate(values.begin(), values.end(),
                      [&] { return static_cast<TestType>(random.integer(0, 65535)); });
        io::write_netpbm(file, {values.data(), shape});
        io::write_npy(file, io::read_netpbm(file).view());
        const io::Array read = io::read_npy(file);
        REQUIRE(read.element == io::element_of<TestType>());
        CHECK(read.shape == shape);
        CHECK(read.to_doubles() == Values(values.begin(), values.end()));
    }
}

TEST_CASE("a real PFM disparity map has its size and its holes", "[data]") {
    const io::Array map = io::read_netpbm(test::data_path("formats/pfm/playground/disp0.pfm"));
    REQUIRE(map.shape == Shape{490, 941});
    const Values values = map.to_doubles();
    const auto unknown = static_cast<double>(std::count(values.begin(), values.end(), HUGE_VAL));
    CHECK(unknown / static_cast<double>(values.size()) == Approx(0.5).margin(0.2));
}
