#include "catch.hpp"
#include "primitives/sort.hpp"
#include "scenes/random.hpp"
#include "support/device.hpp"

#include <algorithm>
#include <numeric>

namespace ocellus::detail {
namespace {

using std::uint32_t;
using std::uint64_t;

template <class Key> std::vector<Key> random_keys(std::size_t count, Key kept_bits) {
    test::Random random(count);
    std::vector<Key> keys(count);
    for (Key& key : keys) {
        key = static_cast<Key>(random.bits()) & kept_bits;
    }
    return keys;
}

template <class Key>
void check_against_stable_sort(Queue& queue, const std::vector<Key>& keys, BitRange bits) {
    CAPTURE(keys.size(), bits.begin, bits.end);
    const int width = bits.end - bits.begin;
    const uint64_t mask = width == 64 ? ~uint64_t{0} : (uint64_t{1} << width) - 1;
    std::vector<uint32_t> order(keys.size());
    std::iota(order.begin(), order.end(), 0U);
    std::stable_sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) {
        return (keys[a] >> bits.begin & mask) < (keys[b] >> bits.begin & mask);
    });
    const auto values = random_keys<uint32_t>(keys.size(), ~0U);
    std::vector<Key> expected_keys;
    std::vector<uint32_t> expected_values;
    for (const uint32_t source : order) {
        expected_keys.push_back(keys[source]);
        expected_values.push_back(values[source]);
    }

    const auto device_keys = queue.upload(keys);
    const auto sorted = sort_pairs(queue, device_keys, queue.upload(values), bits);
    CHECK((queue.download(sorted.keys) == expected_keys));
    CHECK((queue.download(sorted.values) == expected_values));
    CHECK((queue.download(sort_pairs(queue, device_keys, {}, bits).values) == order));
    CHECK((queue.download(device_keys) == keys));
}

TEST_CASE("sort_pairs orders a short list", "[small]") {
    check_against_stable_sort(test::queue(), random_keys<uint32_t>(2050, ~0U), {3, 5});
    check_against_stable_sort(test::queue(), random_keys<uint64_t>(50, ~uint64_t{0}), {30, 36});
}

TEMPLATE_TEST_CASE("sort_pairs equals a stable sort in both shapes", "", uint32_t, uint64_t) {
    constexpr int kBits = 8 * sizeof(TestType);
    constexpr TestType kAll = ~TestType{0};
    Queue& queue = test::queue(GENERATE(Tuning::Gpu, Tuning::Cpu));
    for (const std::size_t count : {0U, 1U, 2U, 2047U, 2048U, 2049U, 70001U}) {
        check_against_stable_sort(queue, random_keys(count, kAll), {0, kBits});
    }
    check_against_stable_sort(queue, random_keys<TestType>(5000, 0x101), {0, kBits});
    check_against_stable_sort(queue, std::vector<TestType>(4097, kAll), {0, kBits});
    check_against_stable_sort(queue, random_keys(600000, kAll), {kBits - 5, kBits});
    test::Random random(1);
    for (int round = 0; round < 8; ++round) {
        const int begin = random.integer(0, kBits - 1);
        const auto count = static_cast<std::size_t>(random.integer(1, 9000));
        const int end = round == 0 ? begin : random.integer(begin, kBits);
        check_against_stable_sort(queue, random_keys(count, kAll), {begin, end});
    }
}

TEST_CASE("sort_pairs refuses a bad bit range and values of another length") {
    Queue& queue = test::queue();
    const auto keys = queue.buffer<uint32_t>(4);
    CHECK_THROWS_WITH(sort_pairs(queue, keys, {}, {0, 33}), mentions("bits.end"));
    CHECK_THROWS_WITH(sort_pairs(queue, keys, {}, {9, 8}), mentions("bits.begin"));
    CHECK_THROWS_WITH(sort_pairs(queue, keys, queue.buffer<uint32_t>(3)), mentions("values"));
}

} // namespace
} // namespace ocellus::detail
