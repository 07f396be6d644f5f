#include "catch.hpp"
#include "support/files.hpp"

#include <ocellus/io/file.hpp>
#include <ocellus/io/side_files.hpp>

using namespace ocellus;

namespace {

using Offsets = std::vector<std::array<int, 2>>;

// The layers are left/a.png and right/b.tif, beside the table.
Offsets offsets_in(const std::string& text) {
    const test::TemporaryFolder folder;
    io::write_file(folder.path() / "offsets.csv", text);
    return io::detail::read_offsets(folder.path() / "offsets.csv",
                                    {folder.path() / "left/a.png", folder.path() / "right/b.tif"});
}

} // namespace

TEST_CASE("a layer takes the offset of the row that names it most closely") {
    const std::string text =
        GENERATE("a.png,1,-2\nb.tif,3,4\n", "top;left;file\n4;3;B\n-2;1;A.PNG\n",
                 "a 9 9\nother/a.png 8 8\nleft\\a.png 1 -2\nb 7 7\nb.tif 3 4\n");
    CAPTURE(text);
    CHECK(offsets_in(text) == Offsets{{1, -2}, {3, 4}});
}

TEST_CASE("a table that does not place each layer once is refused") {
    CHECK_THROWS_WITH(offsets_in("a.png,1,2\n"), mentions("no row file,x,y for b.tif"));
    CHECK_THROWS_WITH(offsets_in("a,1,2\nb,3,4\nb,5,6\n"), mentions("several rows for b.tif"));
    CHECK_THROWS_WITH(offsets_in("a,1,2\nb,3,1e9\n"), mentions("line 2: the offset"));
}
