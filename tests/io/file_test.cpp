#include "catch.hpp"
#include "support/files.hpp"

#include <ocellus/error.hpp>
#include <ocellus/io/file.hpp>

#include <iterator>

using namespace ocellus;
namespace fs = std::filesystem;

namespace {

auto entries_in(const fs::path& folder) {
    return std::distance(fs::directory_iterator(folder), {});
}

} // namespace

TEST_CASE("a file appears whole or not at all") {
    const test::TemporaryFolder folder;
    const fs::path file = folder.path() / fs::u8path("r\xC3\xA9sum\xC3\xA9 1.txt");
    io::write_file(file, "old");
    {
        io::OutputFile abandoned(file);
        abandoned.write(std::string(1 << 20, 'x'));
        CHECK(io::read_file(file) == "old");
    }
    CHECK(io::read_file(file) == "old");
    CHECK(entries_in(folder.path()) == 1);

    io::OutputFile output(file);
    output.write("n");
    output.write("ew");
    output.commit();
    CHECK(io::read_file(file) == "new");
    CHECK(entries_in(folder.path()) == 1);
    CHECK_THROWS_AS(output.write("more"), FileError);
}

TEST_CASE("file errors name the file and the cause") {
    const test::TemporaryFolder folder;
    const fs::path file = folder.path() / "a.bin";
    CHECK_THROWS_WITH(io::read_file(file), mentions("a.bin: cannot be read"));
    CHECK_THROWS_WITH(io::read_file(folder.path()), mentions("is a folder"));
    CHECK_THROWS_WITH(io::write_file(file / "b.bin", ""), mentions("b.bin: cannot be written"));
    io::write_file(file, "12345");
    CHECK_THROWS_WITH(io::read_file(file, 4), mentions("past the limit of 4"));

    fs::create_directory(folder.path() / "taken");
    CHECK_THROWS_WITH(io::write_file(folder.path() / "taken", "x"), mentions("cannot be written"));
    CHECK(entries_in(folder.path()) == 2);
}
