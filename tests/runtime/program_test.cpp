#include "catch.hpp"
#include "runtime/context_state.hpp"
#include "runtime/operation.hpp"
#include "runtime/sources.hpp"
#include "support/device.hpp"
#include "support/files.hpp"
#include "support/launches.hpp"

#include <ocellus/io/file.hpp>

#include <fstream>
#include <thread>

using namespace ocellus;
using namespace ocellus::detail;
namespace fs = std::filesystem;

namespace {

/// A new context with sub-groups builds one program by itself.
bool is_sub_group_check(const std::string& text) {
    return text.find("runtime/collectives_check.cl") != std::string::npos;
}

/// Runs a kernel in a new context with `folder` as its cache. Returns how many programs it
/// compiled. Without `driver_folder`, binaries are kept even on POCL.
int compilations_with_cache(const fs::path& folder, const fs::path& driver_folder = {}) {
    int compilations = 0;
    ContextOptions options;
    options.cache_directory = folder.u8string();
    options.on_compile = [&](const std::string& program) {
        compilations += is_sub_group_check(program) ? 0 : 1;
    };
    const Context context(options);
    context.state().tuning.driver_caches_programs = !driver_folder.empty();
    context.state().driver_notes = DiskCache(driver_folder);
    Queue queue(context);
    const auto byte = queue.upload(std::vector<std::uint8_t>{9});
    Program(queue, "runtime/idle.cl").launch("idle", tasks(1), byte);
    return read_value(queue, byte) == 0 ? compilations : -1;
}

/// Names a folder that the cache has to make itself.
struct CacheFolder {
    fs::path only_entry() const {
        std::vector<fs::path> entries;
        for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
            if (!is_sub_group_check(io::read_file(entry))) {
                entries.push_back(entry);
            }
        }
        REQUIRE(entries.size() == 1);
        return entries[0];
    }

    test::TemporaryFolder parent;
    fs::path path = parent.path() / "cache";
};

} // namespace

TEST_CASE("includes are expanded once, with marks that name the real files") {
    const std::vector<EmbeddedFile> files{
        {"common/prelude.h", "P\n"},
        {"a.h", "#pragma once\nA"},
        {"main.cl", "#include \"a.h\"\n#include \"a.h\"\nM\n"},
    };
    CHECK(assemble_source(files, "main.cl") ==
          "#line 1 \"cl/common/prelude.h\"\nP\n#line 1 \"cl/main.cl\"\n#line 1 \"cl/a.h\"\n\nA\n"
          "#line 2 \"cl/main.cl\"\n#line 3 \"cl/main.cl\"\nM\n");
    CHECK_THROWS_WITH(assemble_source(files, "b.cl"), mentions("cl/b.cl"));
}

TEST_CASE("a kernel's body opens with the macro of its kind") {
    const std::vector<EmbeddedFile> files{
        {"common/prelude.h", ""},
        {"main.cl", "kernel void a(int x,\n\n int y) {\nif (x) {\n}}\nTASK_KERNEL void b() {\n}\n"},
    };
    CHECK_THAT(
        assemble_source(files, "main.cl"),
        mentions("y) { ITEM_KERNEL_ENTRY\nif (x) {\n}}\nTASK_KERNEL void b() { KERNEL_ENTRY\n"));
}

TEST_CASE("a launch with the wrong arguments is refused by name") {
    ContextOptions options;
    options.cache_programs = false; // a driver's binary need not keep the arguments' types
    Queue queue{Context(options)};
    const Program program(queue, "runtime/rows.cl");
    const auto image = queue.image<std::uint8_t>({2, 2});
    const auto element = queue.buffer<std::uint8_t>(1);
    CHECK_THROWS_WITH(program.launch("fill_rows", items(4), image), mentions("takes 6 arguments"));
    CHECK_THROWS_WITH(program.launch("fill_rows", items(4), image, 2.0F, 4U, element, 1U),
                      mentions("takes uint as row_length and was given float"));
    CHECK_THROWS_WITH(program.launch("missing", items(4)), mentions("runtime/missing"));
}

TEST_CASE("a program that does not build reports its log") {
    CHECK_THROWS_WITH(Program(test::queue(), "runtime/rows.cl", {{"row_length", "+"}}),
                      mentions("rows.cl") && mentions("error"));
}

TEST_CASE("an error of the driver carries its status") {
    const auto status_of = [](const auto& call) {
        try {
            call();
        } catch (const DeviceError& error) {
            return error.status();
        }
        return 1;
    };
    const Program program(test::queue(), "runtime/rows.cl");
    CHECK(status_of([&] { program.launch("missing", items(4)); }) == CL_INVALID_KERNEL_NAME);
    CHECK(status_of([] {
              Program(test::queue(), "runtime/rows.cl", {{"row_length", "+"}});
          }) == CL_BUILD_PROGRAM_FAILURE);
    CHECK(status_of([] { Context("no such device"); }) == 0);
}

TEST_CASE("each row of the tuning table names a program, and sizes its groups") {
    const std::vector<EmbeddedFile> files = embedded_files();
    for (const auto& row : tuning_table::kGroupSizes) {
        for (const char* shape : {"gpu", "cpu"}) {
            std::string path(row.program);
            if (const std::size_t star = path.find('*'); star != std::string::npos) {
                path.replace(star, 1, shape);
            }
            CAPTURE(path);
            CHECK(std::any_of(files.begin(), files.end(),
                              [&](const EmbeddedFile& file) { return file.path == path; }));
        }
    }
    CHECK(Program(test::queue(Tuning::Cpu), "cloud/octree/build.cl").group_size() == 1);
}

TEST_CASE("a profile counts each stage's launches") {
    Queue queue = test::counting_queue();
    const auto byte = queue.buffer<std::uint8_t>(1);
    const Program program(queue, "runtime/idle.cl");
    queue.fill(byte, 1);
    program.launch("idle", tasks(1), byte);
    program.launch("idle", tasks(0), byte);
    program.launch("idle", tasks(1), byte);
    const auto stages = queue.take_profile();
    REQUIRE(stages.size() == 2);
    CHECK(stages[0].name == "fill");
    CHECK(stages[1].name == "runtime/idle");
    CHECK(stages[1].calls == 2);
    CHECK(queue.take_profile().empty());
}

TEST_CASE("the disk cache gives a warm start, and a damaged one is rebuilt") {
    const CacheFolder cache;
    CHECK(compilations_with_cache(cache.path) == 1);
    CHECK(compilations_with_cache(cache.path) == 0);

    const fs::path entry = cache.only_entry();
    const auto size = fs::file_size(entry);
    fs::resize_file(entry, size - 40);
    CHECK(compilations_with_cache(cache.path) == 1);

    std::fstream(entry, std::ios::in | std::ios::out | std::ios::binary).seekp(-60, std::ios::end)
        << "corrupted";
    CHECK(compilations_with_cache(cache.path) == 1);
    CHECK(compilations_with_cache(cache.path) == 0);

    // A folder below a file cannot be written, even by root.
    CHECK(compilations_with_cache(entry / "below") == 1);
}

TEST_CASE("a compilation is announced when a driver's own cache has been deleted") {
    const CacheFolder ours;
    const CacheFolder drivers;
    CHECK(compilations_with_cache(ours.path, drivers.path) == 1);
    CHECK(compilations_with_cache(ours.path, drivers.path) == 0);
    fs::remove_all(drivers.path);
    CHECK(compilations_with_cache(ours.path, drivers.path) == 1);
    CHECK(compilations_with_cache(ours.path, drivers.path) == 0);
}

TEST_CASE("contexts that write one cache at once all run, and leave one whole entry") {
    const CacheFolder cache;
    std::vector<int> compilations(4);
    std::vector<std::thread> writers;
    writers.reserve(compilations.size());
    for (int& count : compilations) {
        writers.emplace_back([&] { count = compilations_with_cache(cache.path); });
    }
    for (std::thread& writer : writers) {
        writer.join();
    }
    CHECK(*std::min_element(compilations.begin(), compilations.end()) >= 0);
    CHECK(cache.only_entry().extension() == ".program");
    CHECK(compilations_with_cache(cache.path) == 0);
}

TEST_CASE("a table is made once for each key") {
    Queue queue(test::queue().context());
    int made = 0;
    const auto make = [&] { return std::vector<int>{++made}; };
    CHECK(read_value(queue, table(queue, "a", make)) == 1);
    CHECK(read_value(queue, table(queue, "b", make)) == 2);
    CHECK(read_value(queue, table(queue, "a", make)) == 1);
}

TEST_CASE("a launch reaches its buffer", "[small]") {
    Queue& queue = test::queue();
    const auto bytes = queue.upload(std::vector<std::uint8_t>{9, 9});
    Program(queue, "runtime/idle.cl").launch("idle", tasks(1), bytes);
    CHECK(queue.download(bytes) == std::vector<std::uint8_t>{0, 9});
}
