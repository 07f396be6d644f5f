#include "image/distance/transform.hpp"

namespace ocellus::detail {
namespace {

/// Halving steps, then 2 and 1 again, which mends most of the errors.
std::vector<int> flood_steps(Size size) {
    std::vector<int> steps;
    for (int step = (1 << bits_for(std::max(size.width, size.height))) / 2; step > 0; step /= 2) {
        steps.push_back(step);
    }
    steps.insert(steps.end(), {2, 1});
    return steps;
}

} // namespace

void flood_sites(Queue& queue, const Surface& surface, const Sites& sites,
                 const TransformTarget& target) {
    const Program program(queue, "image/distance/flood.cl", {{"COST", surface.cost}});
    const Size size = surface.size();
    const int x_bits = bits_for(size.width);
    auto known = queue.buffer<std::uint32_t>(size.area());
    auto next = queue.buffer<std::uint32_t>(size.area());
    program.launch("seed_flood", items(size), surface.space, sites.bits, x_bits, known);
    const int band = kPixelsPerLaunch / size.width;
    for (const int step : flood_steps(size)) {
        in_parts(size.height, band, [&](int top, std::size_t rows) {
            program.launch("flood_step", items(size.width, rows), surface.space, surface.tables,
                           x_bits, step, top, known, next);
        });
        std::swap(known, next);
    }
    program.launch("write_flood", items(target.distance.size()), surface.space, surface.tables,
                   x_bits, known, target.window, target.distance, target.squared, target.nearest);
}

} // namespace ocellus::detail
