#include "catch.hpp"
#include "primitives/components.hpp"
#include "scenes/image_checks.hpp"
#include "scenes/random.hpp"
#include "scenes/superpixel_checks.hpp"
#include "support/device.hpp"

using namespace ocellus;
using test::Labels;

namespace {

/// The runs of each row in turn, without the unused room between rows.
std::vector<int> used_part(Queue& queue, const Buffer<std::int32_t>& field,
                           const std::vector<int>& counts) {
    std::vector<int> used;
    const std::size_t width = field.size() / counts.size();
    for (std::size_t y = 0; y < counts.size(); ++y) {
        const std::vector<int> row = queue.download(field.slice(y * width, counts[y]));
        used.insert(used.end(), row.begin(), row.end());
    }
    return used;
}

void check_against_flood_fill(Queue& queue, const Labels& image) {
    const test::Pieces pieces = test::flood_pieces(image);
    std::vector<int> counts(image.height());
    std::vector<int> starts;
    std::vector<int> values;
    std::vector<int> parents;
    std::vector<int> tallies;
    std::vector<int> first_runs;
    test::for_each_pixel(image.size(), [&](int x, int y) {
        const int piece = pieces.of_pixel(x, y);
        if (x == 0 || image(x - 1, y) != image(x, y)) {
            const int run = y * image.width() + counts[y]++;
            const bool is_first = piece == static_cast<int>(first_runs.size());
            if (is_first) {
                first_runs.push_back(run);
            }
            starts.push_back(x);
            values.push_back(image(x, y));
            parents.push_back(piece < 0 ? run : first_runs[piece]);
            tallies.push_back(is_first ? pieces.sizes[piece] : 0);
        }
        tallies.back() += piece < 0 ? 1 : 0;
    });
    const bool on_cpu = detail::shape(queue) == detail::Shape::Cpu;
    const detail::Program program(
        queue, on_cpu ? "primitives/components_cpu.cl" : "primitives/components_gpu.cl", {},
        on_cpu ? 1 : 256);
    const detail::Components found =
        detail::connected_components(queue, program, test::upload_padded(queue, image));
    REQUIRE(queue.download(found.counts) == counts);
    CHECK(used_part(queue, found.starts, counts) == starts);
    CHECK(used_part(queue, found.values, counts) == values);
    CHECK(used_part(queue, found.parents, counts) == parents);
    CHECK(used_part(queue, found.tallies, counts) == tallies);
}

/// Near a `share` of 0.6, the ones form long winding components.
Labels random_image(test::Random& random, Size size, double share) {
    Labels image(size);
    std::generate(image.begin(), image.end(),
                  [&] { return random.chance(share) ? 1 : random.integer(-1, 0); });
    return image;
}

} // namespace

TEST_CASE("the components of a tiny image are those of a flood fill", "[small]") {
    test::Random random(1);
    check_against_flood_fill(test::queue(), random_image(random, {19, 7}, 0.6));
    check_against_flood_fill(test::queue(), random_image(random, {3, 33}, 0.8));
}

TEST_CASE("the components of random images are those of a flood fill, in both shapes") {
    test::Random random(2);
    for (const Size size : {Size{1, 1}, Size{1, 90}, Size{90, 1}, Size{200, 150}, Size{4500, 12}}) {
        for (const double share : {0.0, 0.6, 1.0}) {
            const Labels image = random_image(random, size, share);
            check_against_flood_fill(test::queue(Tuning::Gpu), image);
            check_against_flood_fill(test::queue(Tuning::Cpu), image);
        }
    }
}
