#include "catch.hpp"
#include "primitives/scan.hpp"
#include "runtime/operation.hpp"
#include "scenes/random.hpp"
#include "support/device.hpp"

#include <numeric>

using namespace ocellus;
using namespace ocellus::detail;

namespace {

/// A third are 0; the others reach `greatest`.
std::vector<std::uint32_t> random_values(std::size_t size, int greatest) {
    test::Random random(size);
    std::vector<std::uint32_t> values(size);
    for (auto& value : values) {
        value = random.chance(1.0 / 3) ? 0 : random.integer(1, greatest);
    }
    return values;
}

template <class Sum> std::vector<Sum> running_sums(const std::vector<std::uint32_t>& values) {
    std::vector<Sum> sums{0};
    for (const std::uint32_t value : values) {
        sums.push_back(sums.back() + value);
    }
    return sums;
}

void check_scan_in_place(Queue& queue, std::size_t size) {
    const auto values = random_values(size, 1000);
    auto expected = running_sums<std::uint32_t>(values);
    const auto whole = queue.buffer<std::uint32_t>(size + 3);
    const auto view = whole.slice(3, size);
    queue.upload(values.data(), view);
    CHECK(read_value(queue, exclusive_scan(queue, view, view)) == expected.back());
    expected.pop_back();
    CHECK((queue.download(view) == expected));
}

void check_wide_sums(Queue& queue, std::size_t size) {
    const auto values = random_values(size, INT32_MAX);
    const auto expected = running_sums<std::int64_t>(values);
    const auto uploaded = queue.upload(values);
    const auto sums = queue.buffer<std::int64_t>(size + 1);
    CHECK(read_value(queue, exclusive_scan(queue, uploaded, sums)) == expected.back());
    CHECK((queue.download(sums) == expected));
}

void check_compaction(Queue& queue, std::size_t size) {
    const auto flags = random_values(size, 3);
    std::vector<std::uint32_t> expected;
    for (std::uint32_t i = 0; i < size; ++i) {
        if (flags[i] != 0) {
            expected.push_back(i);
        }
    }
    const auto indices = queue.buffer<std::uint32_t>(expected.size());
    CHECK(read_value(queue, compact(queue, queue.upload(flags), indices)) == expected.size());
    CHECK((queue.download(indices) == expected));
}

} // namespace

TEST_CASE("scan and compaction equal a serial walk") {
    const std::size_t size = GENERATE(0, 1, 255, 2048, 2049, 8192, 8193, 32769, 1000003);
    CAPTURE(size);
    check_scan_in_place(test::queue(), size);
    check_wide_sums(test::queue(), size);
    check_compaction(test::queue(), size);
}

TEST_CASE("a scan of several chunks", "[small]") {
    check_scan_in_place(test::queue(), 33000);
    check_wide_sums(test::queue(), 70);
    check_compaction(test::queue(), 70);
}
