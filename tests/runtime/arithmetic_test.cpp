#include "catch.hpp"
#include "runtime/operation.hpp"
#include "scenes/random.hpp"
#include "support/device.hpp"

#include <cmath>
#include <numeric>

using namespace ocellus;
using namespace ocellus::detail;

namespace {

float fused(float a, float b, float c) {
#ifdef __MINGW32__
    // Its fmaf rounds the product. A quadruple holds this test's sums exactly.
    return static_cast<float>(static_cast<__float128>(a) * b + c);
#else
    return std::fma(a, b, c);
#endif
}

void check_rounding(std::uint32_t count, const Defines& defines = {}) {
    test::Random random(5);
    const auto number = [&] {
        // Small whole numbers give exact results, and the others every kind of rounding.
        const double size = random.chance(0.2)
                                ? random.integer(1, 300)
                                : std::ldexp(random.uniform(1, 2), random.integer(-40, 40));
        return static_cast<float>(random.chance(0.5) ? size : -size);
    };
    // In the second, a * b + a lies so near to a tie that rounding twice goes the wrong way.
    std::vector<Float2> operands{{0, 3}, {1 + 0x1p-23F, 0x1p-24F * (1 - 0x1p-23F)}};
    while (operands.size() < count) {
        operands.push_back({number(), number()});
    }
    Queue& queue = test::queue();
    const auto results = queue.buffer<Float4>(count);
    Program(queue, "runtime/arithmetic_check.cl", defines)
        .launch("apply_arithmetic", items(count), queue.upload(operands), count, results);

    const auto found = queue.download(results);
    std::array<int, 4> wrong{};
    for (std::size_t i = 0; i < count; ++i) {
        const auto [a, b] = operands[i];
        wrong[0] += found[i].x != a / b ? 1 : 0;
        wrong[1] += found[i].y != std::sqrt(std::abs(a)) ? 1 : 0;
        wrong[2] += found[i].z != a * b + a ? 1 : 0;
        wrong[3] += found[i].w != fused(a, b, a) ? 1 : 0;
    }
    CHECK(wrong == std::array<int, 4>{});
}

} // namespace

TEST_CASE("division, square root and multiply-add round as IEEE 754 has it") {
    check_rounding(1000000);
}

TEST_CASE("the software multiply-add rounds once") {
    check_rounding(1000000, {{"SOFTWARE_FMA", 1}});
}

TEST_CASE("a few roundings", "[small]") {
    check_rounding(50);
}

TEST_CASE("wide sums carry and borrow between their halves", "[small]") {
    test::Random random(6);
    std::vector<std::int64_t> values(500);
    for (auto& value : values) {
        value =
            static_cast<std::int64_t>(random.bits()) / (std::int64_t{1} << random.integer(12, 50));
    }
    Queue& queue = test::queue();
    const auto sum = zeros<std::int64_t>(queue, 1);
    Program(queue, "runtime/arithmetic_check.cl")
        .launch("add_up", items(values.size()), queue.upload(values), 500U, sum);
    CHECK(read_value(queue, sum) == std::accumulate(values.begin(), values.end(), std::int64_t{0}));
}
