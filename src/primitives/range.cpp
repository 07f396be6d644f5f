#include "primitives/range.hpp"

#include "primitives/batch.hpp"
#include "primitives/pictures.hpp"

#include <cmath>

namespace ocellus {
namespace {

using namespace detail;

constexpr std::size_t kSummaryWords = 4;
constexpr int kMostTileRows = 65535; // a grid's second axis may have no more groups

/// On a CPU a tile is long enough for its atomics to cost nothing.
Size tile_for(const Queue& queue, Size picture) {
    const Size tile = on_cpu(queue) ? Size{4096, 16} : Size{512, 4};
    return {tile.width, std::max(tile.height, ceil_div(picture.height, kMostTileRows))};
}

/// Without `levels`, the rule finds them.
void fit(Queue& queue, const PictureView& picture, std::optional<Float2> levels,
         const PictureView& result, int pictures = 1) {
    const Program program(
        queue, "primitives/range.cl",
        picture_defines(
            picture.format(),
            batch_defines(queue, pictures, {{"FITTED_BITS", 8 * result.format().channel_bytes()}})),
        on_cpu(queue) ? std::optional(1) : std::nullopt);
    const Size size = size_in_stack(picture.size(), pictures);
    const Size tile = tile_for(queue, size);
    const Range tiles =
        groups(ceil_div(size.width, tile.width), ceil_div(size.height, tile.height), pictures);
    Buffer<std::uint32_t> summary;
    if (!levels) {
        summary = zeros<std::uint32_t>(queue, kSummaryWords * pictures);
        program.launch("summarize_values", tiles, picture, size, tile, summary);
    }
    program.launch("fit_values", tiles, picture, size, tile, summary, levels.value_or(Float2{}),
                   result);
}

std::optional<Float2> levels_for(PixelFormat format, const std::optional<ValueRange>& range) {
    constexpr double kGreatestLevel = 1e30;
    if (!range) {
        return format.type == ChannelType::Uint8 ? std::optional(Float2{0, 255}) : std::nullopt;
    }
    require_between("fit_range", "black", range->black, -kGreatestLevel, kGreatestLevel);
    require_between("fit_range", "white", range->white, -kGreatestLevel, kGreatestLevel);
    const Float2 levels{static_cast<float>(range->black), static_cast<float>(range->white)};
    require(std::isnormal(levels.y - levels.x), "fit_range", "black and white must differ");
    return levels;
}

} // namespace

Picture fit_range(Queue& queue, const PictureView& picture, const std::optional<ValueRange>& range,
                  Picture reuse) {
    const std::optional<Float2> levels = levels_for(picture.format(), range);
    reuse_or_allocate(queue, reuse, {ChannelType::Float32, picture.format().order}, picture.size());
    if (!picture.empty()) {
        fit(queue, picture, levels, reuse);
    }
    return reuse;
}

Picture detail::fitted(Queue& queue, const PictureView& picture, int pictures) {
    if (picture.format().type == ChannelType::Uint8 || picture.empty()) {
        return Picture(picture);
    }
    Picture result = queue.picture(picture.format(), picture.size());
    fit(queue, picture, std::nullopt, result, pictures);
    return result;
}

} // namespace ocellus
