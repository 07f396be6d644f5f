#include "catch.hpp"
#include "support/device.hpp"
#include "support/launches.hpp"

#include <ocellus/binding.hpp>

#include <cmath>
#include <cstring>
#include <numeric>

using namespace ocellus;
using namespace ocellus::detail;

namespace {

constexpr std::size_t kMebibyte = std::size_t{1} << 20;

std::vector<double> doubles_of(Queue& queue, const Buffer<std::uint64_t>& bits) {
    std::vector<double> values(bits.size());
    queue.download(BufferView<double>(bits.memory(), bits.size()), values.data());
    return values;
}

/// The GPU shape moves memory as for a discrete GPU, unless the device is an integrated one.
Queue staging_queue() {
    return test::counting_queue(Tuning::Gpu);
}

} // namespace

TEST_CASE("a download into lent memory is one transfer, and one past it goes in pieces") {
    Queue queue = staging_queue();
    constexpr std::size_t kCount = 10 * kMebibyte / sizeof(int);
    std::vector<int> numbers(kCount);
    std::iota(numbers.begin(), numbers.end(), 0);
    const auto buffer = queue.upload(numbers);
    CHECK((queue.download(buffer) == numbers));
    const std::size_t pieces = test::launches(queue, "download");

    const auto lent = std::static_pointer_cast<int>(lend_host_memory(queue, 10 * kMebibyte));
    REQUIRE(lent);
    queue.download(buffer, lent.get());
    CHECK(std::equal(numbers.begin(), numbers.end(), lent.get()));
    queue.download(buffer.slice(0, kCount - 5), lent.get() + 5);
    CHECK(std::equal(numbers.begin(), numbers.end() - 5, lent.get() + 5));
    const Device& device = queue.context().device();
    if (device.type != DeviceType::Gpu || !device.shares_host_memory) {
        CHECK(pieces == 4);
        CHECK(test::launches(queue, "download") == 2);
    }
}

TEST_CASE("lent memory is reused, and stays within its limit") {
    Queue queue = staging_queue();
    set_pinned_limit(queue, 5 * kMebibyte);
    auto first = lend_host_memory(queue, 2 * kMebibyte);
    auto second = lend_host_memory(queue, 2 * kMebibyte);
    REQUIRE((first && second));
    CHECK_FALSE(lend_host_memory(queue, 2 * kMebibyte));
    const void* place = first.get();
    first.reset();
    CHECK(lend_host_memory(queue, 2 * kMebibyte - 100).get() == place);
    CHECK(pinned_use(queue).allocations == 2);

    // An idle block makes way for one of another size.
    first = lend_host_memory(queue, 3 * kMebibyte);
    CHECK(first);
    CHECK(pinned_use(queue).held == 5 * kMebibyte);
    set_pinned_limit(queue, 0);
    first.reset();
    CHECK(pinned_use(queue).held == 2 * kMebibyte);

    // A lent block outlives its queue. If it did not, this write would fault.
    queue = staging_queue();
    std::memset(second.get(), 1, 2 * kMebibyte);
}

TEST_CASE("a buffer that the host has taken is not given out again") {
    Queue queue(test::queue(Tuning::Cpu).context());
    const auto filled = [&](std::uint8_t value) {
        auto buffer = queue.buffer<std::uint8_t>(kMebibyte);
        queue.fill(buffer, value);
        return buffer;
    };
    auto taken = std::static_pointer_cast<std::uint8_t>(hand_to_host(queue, filled(3)));
    REQUIRE(static_cast<bool>(taken) == shares_buffers(queue));
    filled(4);
    queue.finish();
    CHECK((!taken || std::count(taken.get(), taken.get() + kMebibyte, 3) == kMebibyte));
    CHECK_FALSE(hand_to_host(queue, filled(5).first(100)));
    taken.reset();
    CHECK(queue.memory_use().in_use == 0);
    CHECK(pinned_use(queue).held == 0);
}

TEST_CASE("the root of every whole number that a float tells apart is widened exactly") {
    Queue& queue = test::queue();
    std::vector<float> roots(1 << 22);
    for (std::size_t n = 0; n < roots.size(); ++n) {
        roots[n] = std::sqrt(static_cast<float>(n));
    }
    const auto wide = doubles_of(queue, widen_distances(queue, queue.upload(roots), true));
    std::size_t wrong = 0;
    for (std::size_t n = 0; n < roots.size(); ++n) {
        wrong += wide[n] != std::sqrt(static_cast<double>(n)) ? 1 : 0;
    }
    CHECK(wrong == 0);
}

TEST_CASE("numbers are widened on the device", "[small]") {
    Queue& queue = test::queue();
    const auto distances = queue.upload(std::vector{0.0F, 2.0F, 5000.3F, 1e30F, HUGE_VALF, -3.0F});
    const std::vector<double> same{0, 2, 5000.3F, 1e30F, HUGE_VAL, -3};
    CHECK(doubles_of(queue, widen_distances(queue, distances, false)) == same);
    CHECK(doubles_of(queue, widen_distances(queue, distances, true)) == same);

    const auto indices = queue.upload(std::vector{7, 0, INT32_MAX, 23, -1, 12});
    CHECK(queue.download(widen_integers(queue, indices, 1)) ==
          std::vector<std::int64_t>{8, 1, 2147483648, 24, 0, 13});
    const auto kept = [&](double bound) {
        return queue.download(
            widen_neighbors(queue, distances.first(2), indices.first(2), bound, 9).indices);
    };
    CHECK(kept(2) == std::vector<std::int64_t>{7, 9});
    CHECK(kept(2 + 1e-12) == std::vector<std::int64_t>{7, 0});
    CHECK(kept(1e-300) == std::vector<std::int64_t>{7, 9});
    CHECK(kept(0) == std::vector<std::int64_t>{9, 9});
    CHECK(queue.download(split_indices(queue, queue.upload(std::vector{23, -1, 6}), {4, 3}, 3)) ==
          std::vector{1, -1, 0, 2, -1, 1, 3, -1, 2});
}

TEST_CASE("channels are interleaved and parted", "[small]") {
    Queue& queue = test::queue();
    const std::vector<std::uint8_t> planar{1, 2, 3, 4, 5, 6, 11, 12, 13, 14, 15, 16};
    const auto interleaved = switch_layout(queue, queue.upload(planar), {2, 3, 1, true});
    CHECK(queue.download(interleaved) ==
          std::vector<std::uint8_t>{1, 3, 5, 2, 4, 6, 11, 13, 15, 12, 14, 16});
    CHECK(queue.download(switch_layout(queue, interleaved, {2, 3, 1, false})) == planar);
    CHECK_THROWS_AS(switch_layout(queue, interleaved, {5, 3, 1, true}), InvalidArgument);
}
