#include "catch.hpp"
#include "runtime/pocl_cache.hpp"
#include "support/files.hpp"

#include <fstream>

using namespace ocellus;
using namespace std::string_literals;
using detail::PoclCache;
namespace fs = std::filesystem;

namespace {

// One block of two words.
const std::string kBitcode = "BC\xC0\xDE\x35\x14\0\0\2\0\0\0wordword"s;

void write(const fs::path& file, const std::string& bytes) {
    fs::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << bytes;
}

} // namespace

#ifdef __linux__ // elsewhere the files' layouts are not known, and none is removed
TEST_CASE("only the damaged files of POCL's cache are removed") {
    const test::TemporaryFolder cache;
    const fs::path whole = cache.path() / "AB/WHOLE";
    const fs::path cut = cache.path() / "CD/CUT";
    write(whole / "program.bc", kBitcode);
    write(cut / "program.bc", kBitcode.substr(0, kBitcode.size() - 4));
    write(cut / "idle/1-1-1/idle.so", "\x7F"
                                      "ELF");
    write(cut / "idle/1-1-1/other.so", "");
    write(cut / "last_accessed", "");

    PoclCache pocl(cache.path());
    CHECK_FALSE(pocl.remove_damaged_files({}));
    CHECK(fs::exists(whole / "program.bc"));
    CHECK(fs::exists(cut / "idle/1-1-1/other.so"));
    CHECK_FALSE(fs::exists(cut / "program.bc"));
    CHECK_FALSE(fs::exists(cut / "idle/1-1-1/idle.so"));

    // With a note, only the programs that it locates are looked at.
    write(whole / "program.bc", "");
    write(cut / "program.bc", "");
    const auto note = pocl.note_of_programs_used_since(fs::last_write_time(cut / "last_accessed"));
    CHECK(PoclCache(cache.path()).remove_damaged_files(note));
    CHECK(fs::exists(whole / "program.bc"));
    CHECK_FALSE(fs::exists(cut / "program.bc"));
}
#endif

TEST_CASE("a note cannot lead out of POCL's cache") {
    const test::TemporaryFolder folder;
    write(folder.path() / "mine/program.bc", "");
    fs::create_directories(folder.path() / "cache/AB");
    const std::string note = "../mine\nAB/../../mine\n" + (folder.path() / "mine").string();
    PoclCache(folder.path() / "cache").remove_damaged_files({note.begin(), note.end()});
    CHECK(fs::exists(folder.path() / "mine/program.bc"));
}

TEST_CASE("a failed build names POCL's cache, and why it cannot be written") {
    const test::TemporaryFolder folder;
    CHECK_THAT(PoclCache(folder.path()).likely_fault(), mentions("is damaged, delete it"));
    CHECK(fs::is_empty(folder.path()));
    CHECK_THAT(PoclCache(folder.path() / "missing").likely_fault(),
               mentions("cannot be written: No such file") && mentions("POCL_CACHE_DIR"));
}
