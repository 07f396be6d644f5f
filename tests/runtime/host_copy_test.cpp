#include "catch.hpp"
#include "runtime/host_copy.hpp"
#include "scenes/random.hpp"

#include <algorithm>
#include <numeric>

using namespace ocellus;

TEST_CASE("any number of threads copies each row, and nothing between the rows") {
    detail::ParallelCopier copier(GENERATE(0U, 1U, 5U));
    test::Random random(3);
    for (int round = 0; round < 40; ++round) {
        const std::size_t rows = random.integer(1, 40);
        const std::size_t length = random.integer(1, 20000);
        const std::size_t from_stride = length + random.integer(0, 1);
        const std::size_t to_stride = length + random.integer(0, 2);
        std::vector<int> from(rows * from_stride);
        std::iota(from.begin(), from.end(), round);
        std::vector<int> to(rows * to_stride, -1);
        std::vector<int> expected = to;
        for (std::size_t row = 0; row < rows; ++row) {
            std::copy_n(&from[row * from_stride], length, &expected[row * to_stride]);
        }
        copier.run({from.data(), from_stride * sizeof(int), to.data(), to_stride * sizeof(int),
                    length * sizeof(int), rows});
        REQUIRE((to == expected));
    }
}
