#include "catch.hpp"
#include "scenes/random.hpp"
#include "support/device.hpp"

using namespace ocellus;

namespace {

constexpr std::size_t kMebibyte = std::size_t{1} << 20;

void allocate_like_a_frame(Queue& queue, Size size) {
    const auto input = queue.image<Rgb8>(size);
    {
        const auto scratch = queue.image<Float4>(size);
        const auto counts = queue.buffer<std::uint32_t>(size.area() / 100 + 1);
    }
    const auto labels = queue.image<std::int32_t>(size);
}

} // namespace

TEST_CASE("a steady stream of frames allocates nothing") {
    Queue queue(test::queue().context());
    allocate_like_a_frame(queue, {640, 480});
    const std::size_t after_first = queue.memory_use().allocations;
    for (int frame = 0; frame < 20; ++frame) {
        allocate_like_a_frame(queue, {640, 480});
    }
    CHECK(queue.memory_use().allocations == after_first);
    CHECK(queue.memory_use().in_use == 0);
    CHECK(queue.memory_use().peak == 640 * 480 * (3 + 16) + 3073 * 4);
    queue.trim();
    CHECK(queue.memory_use().held == 0);
}

TEST_CASE("frames of changing sizes leave the pool bounded") {
    Queue queue(test::queue().context());
    test::Random random(1);
    std::size_t most_held = 0;
    for (int frame = 0; frame < 10000; ++frame) {
        const int side = 1 + frame / 5; // ever larger, so that old blocks become useless
        allocate_like_a_frame(queue, {random.integer(1, side), random.integer(1, side)});
        most_held = std::max(most_held, queue.memory_use().held);
    }
    CHECK(most_held <= 3 * queue.memory_use().peak + 40 * kMebibyte);
}

TEST_CASE("running out of memory is a clear error, and the queue goes on") {
    QueueOptions options;
    options.memory_limit = 8 * kMebibyte;
    Queue queue(test::queue().context(), options);
    const auto kept = queue.upload(std::vector<int>{1, 2, 3});
    queue.buffer<char>(3 * kMebibyte); // idle, and to be freed when its room is needed

    CHECK_THROWS_WITH(queue.buffer<char>(9 * kMebibyte), mentions("out of device memory"));
    CHECK_THROWS_AS(queue.buffer<Float4>(SIZE_MAX / 2), OutOfMemory);
    CHECK(queue.buffer<char>(7 * kMebibyte).size() == 7 * kMebibyte);
    CHECK(queue.download(kept) == std::vector<int>{1, 2, 3});
}

TEST_CASE("memory outlives its queue") {
    Buffer<int> survivor;
    PinnedImage<int> pinned;
    {
        Queue queue(test::queue().context());
        survivor = queue.upload(std::vector<int>{4, 5});
        pinned = queue.pinned<int>({2, 1});
    }
    test::queue().download_async(survivor, pinned).wait();
    CHECK(pinned(1, 0) == 5);
}

TEST_CASE("moving from an owner leaves it empty, and moving to one hands its memory back") {
    Queue queue(test::queue().context());
    std::vector<Image<int>> images{queue.image<int>({3, 2}), queue.image<int>({5, 1})};
    images[1] = std::move(images[0]);
    CHECK(images[0].empty());
    CHECK(images[0].memory() == nullptr);
    CHECK(images[1].size() == Size{3, 2});
    CHECK(queue.memory_use().in_use == 6 * sizeof(int));

    std::vector<HostImage<int>> on_host(1, HostImage<int>({2, 2}, 7));
    const HostImage<int> taken = std::move(on_host[0]);
    CHECK(on_host[0].data() == nullptr);
    CHECK(taken(1, 1) == 7);
}
