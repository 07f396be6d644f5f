// Every family of the self-test, under threads, long streams and a lack of memory.

#include "catch.hpp"
#include "runtime/context_state.hpp"
#include "scenes/random.hpp"
#include "self_test/self_test.hpp"
#include "support/device.hpp"

#include <fstream>
#include <future>

using namespace ocellus;
using self_test::kFamilies;
using self_test::Trial;

namespace {

Trial random_trial(std::uint32_t seed) {
    test::Random random(seed);
    return {{random.integer(96, 200), random.integer(72, 150)}, seed + 1};
}

std::vector<std::uint32_t> digests(Queue& queue, const Trial& trial) {
    std::vector<std::uint32_t> all;
    all.reserve(kFamilies.size());
    for (const auto& family : kFamilies) {
        all.push_back(family.run(queue, trial));
    }
    return all;
}

/// 0 where the system does not tell.
long resident_kibibytes() {
    std::ifstream status("/proc/self/status");
    std::string word;
    while (status >> word && word != "VmRSS:") {
    }
    long kibibytes = 0;
    status >> kibibytes;
    return kibibytes;
}

void check_memory_stays_flat(std::uint32_t frames, long allowance_kibibytes) {
    Queue queue(test::queue().context());
    MemoryUse warm;
    long warm_kibibytes = 0;
    for (std::uint32_t frame = 0; frame < frames; ++frame) {
        if (frame == frames / 2) {
            warm = queue.memory_use();
            warm_kibibytes = resident_kibibytes();
        }
        kFamilies[frame % kFamilies.size()].run(queue, random_trial(frame));
    }
    // What stays in use are the tables for the sizes seen last.
    CHECK(queue.memory_use().in_use <= 2 * warm.in_use);
    CHECK(queue.memory_use().held <= 2 * warm.held);
    CHECK(resident_kibibytes() <= warm_kibibytes + allowance_kibibytes);
}

} // namespace

TEST_CASE("both shapes give the same digests") {
    CHECK(digests(test::queue(Tuning::Gpu), {}) == digests(test::queue(Tuning::Cpu), {}));
}

TEST_CASE("eight threads with their own queues on one context give the serial results") {
    constexpr std::uint32_t kThreads = 8;
    const Context& context = test::queue().context();
    std::vector<std::future<std::vector<std::uint32_t>>> results;
    results.reserve(kThreads);
    for (std::uint32_t thread = 0; thread < kThreads; ++thread) {
        results.push_back(std::async(std::launch::async, [&context, thread] {
            Queue queue(context);
            digests(queue, random_trial(thread + kThreads));
            return digests(queue, random_trial(thread));
        }));
    }
    for (std::uint32_t thread = 0; thread < kThreads; ++thread) {
        CHECK(results[thread].get() == digests(test::queue(), random_trial(thread)));
    }
}

TEST_CASE("threads launch one kernel at ever larger sizes, on one context and on their own") {
    const Context& common = test::queue().context();
    const auto count_wrong = [&common](int thread) {
        Queue queue(thread % 4 == 0 ? Context() : common);
        int wrong = 0;
        for (int width = 2 + thread; width < 4000; width += 8) {
            const auto image = queue.image<Rgb8>({width, 8});
            queue.fill(image, Rgb8{1, 2, 3}); // three bytes take a kernel
            wrong += queue.download(image)(width - 1, 7).b != 3 ? 1 : 0;
        }
        return wrong;
    };
    std::vector<std::future<int>> results(8);
    for (std::size_t thread = 0; thread < results.size(); ++thread) {
        results[thread] = std::async(std::launch::async, count_wrong, thread);
    }
    for (auto& wrong : results) {
        CHECK(wrong.get() == 0);
    }
}

TEST_CASE("a frame of the same size allocates nothing, and one of a new size compiles nothing") {
    Queue queue{Context()};
    digests(queue, {});
    digests(queue, {});
    const std::size_t allocations = queue.memory_use().allocations;
    digests(queue, {});
    CHECK(queue.memory_use().allocations == allocations);

    // This counts a program from the cache on disk too, which on_compile would miss.
    const auto& programs = queue.context().state().programs;
    const std::size_t built = programs.size();
    REQUIRE(built > 0);
    digests(queue, {{333, 217}, 2});
    CHECK(programs.size() == built);
}

TEST_CASE("every family reports a lack of memory, and then works on the same queue") {
    QueueOptions options;
    options.memory_limit = std::size_t{16} << 20;
    Queue queue(test::queue().context(), options);
    for (const auto& family : kFamilies) {
        CAPTURE(family.name);
        {
            // Room for a trial's input, but not for what the family needs beside it.
            std::vector<Buffer<char>> ballast;
            constexpr std::size_t kPiece = 32768;
            queue.trim();
            while (queue.memory_use().held + 3 * kPiece < options.memory_limit) {
                ballast.push_back(queue.buffer<char>(kPiece));
            }
            CHECK_THROWS_AS(family.run(queue, {}), OutOfMemory);
        }
        CHECK(family.run(queue, {}) == family.run(test::queue(), {}));
    }
}

TEST_CASE("400 frames of changing sizes leave memory flat") {
    check_memory_stays_flat(400, 65536);
}

TEST_CASE("10,000 frames of changing sizes leave memory flat", "[.long]") {
    check_memory_stays_flat(10000, 8192);
}
