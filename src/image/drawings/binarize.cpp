#include "primitives/pictures.hpp"
#include "primitives/range.hpp"

#include <ocellus/polylines.hpp>

namespace ocellus {

Image<std::uint8_t> binarize_drawing(Queue& queue, const PictureView& picture,
                                     InkThreshold threshold, Image<std::uint8_t> reuse) {
    // A run is long enough for its atomics to cost little beside its reads.
    constexpr int kRunLength = 256;
    // The ground is measured in cells, about this many along the picture's longer side.
    constexpr int kCells = 200;
    constexpr int kSmallestCell = 4;
    constexpr int kLargestCell = 32;
    constexpr std::size_t kSummaryWords = 6;
    detail::require_between("binarize_drawing", "threshold", threshold.level, 0, 255);
    const Picture pixels = detail::fitted(queue, picture);
    const Size size = picture.size();
    detail::reuse_or_allocate(queue, reuse, size);
    if (size.empty()) {
        return reuse;
    }
    const detail::Program program(queue, "image/drawings/binarize.cl",
                                  detail::picture_defines(picture.format()));
    const int cell =
        std::clamp(std::max(size.width, size.height) / kCells, kSmallestCell, kLargestCell);
    const Size grid = detail::grid_over(size, cell);
    const auto summary = detail::zeros<std::uint32_t>(queue, kSummaryWords);
    const auto cells = queue.buffer<Float4>(grid.area());
    const auto extremes = queue.buffer<Float4>(grid.area());
    const auto grounds = queue.buffer<Float2>(grid.area());
    const auto level = static_cast<float>(threshold.level);
    const auto runs = detail::items(detail::grid_over(size, {kRunLength, 1}));
    program.launch("measure_cells", detail::items(grid), pixels, size, cell, grid, cells, summary);
    program.launch("spread_extremes", detail::items(grid), cells, grid, extremes, summary);
    program.launch("find_grounds", detail::items(grid), extremes, grid, grounds, summary);
    program.launch("count_light_pixels", runs, pixels, size, kRunLength, threshold.rule, level,
                   summary);
    program.launch("mark_lines", detail::items(size), pixels, size, threshold.rule, level, cell,
                   grid, grounds, summary, reuse);
    return reuse;
}

Image<std::uint8_t> binarize_drawing(Queue& queue, const PictureView& picture,
                                     Image<std::uint8_t> reuse) {
    return binarize_drawing(queue, picture, InkThreshold::Auto, std::move(reuse));
}

} // namespace ocellus
