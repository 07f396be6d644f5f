#include "image/blend/multiband.hpp"

#include <cmath>

namespace ocellus::detail {
namespace {

Size size_of(const Patch& patch) {
    return {patch.width, patch.height};
}

/// The box on the next coarser level that holds all that `fine` spreads into.
Patch halved(const Patch& fine) {
    // The filter's radius, and one more where a level of odd width wraps.
    constexpr int kMargin = 2;
    Patch coarse = fine;
    coarse.level_width = ceil_div(fine.level_width, 2);
    coarse.level_height = ceil_div(fine.level_height, 2);
    coarse.y = std::max(fine.y / 2 - kMargin, 0);
    coarse.height =
        std::min(ceil_div(fine.y + fine.height, 2) + kMargin, coarse.level_height) - coarse.y;
    const int left = fine.x / 2 - kMargin;
    const int right = ceil_div(fine.x + fine.width, 2) + kMargin;
    if (fine.closed != 0) {
        coarse.x = (left + kMargin * coarse.level_width) % coarse.level_width;
        coarse.width = std::min(right - left, coarse.level_width);
    } else {
        coarse.x = std::max(left, 0);
        coarse.width = std::min(right, coarse.level_width) - coarse.x;
    }
    return coarse;
}

bool starts_with_blue(PixelFormat format) {
    return format.order == ChannelOrder::Bgr || format.order == ChannelOrder::Bgra;
}

Defines run_defines(const Queue& queue) {
    return {{"RUN", tuned(queue, tuning_table::kPyramidRun)}};
}

} // namespace

// The coarsest band then mixes over about a quarter of the middle layer's shorter side, to either
// side of a seam.
int default_levels(const std::vector<Rect>& layers) {
    std::vector<int> sides{1};
    for (const Rect& box : layers) {
        sides.push_back(std::max(std::min(box.width, box.height), 1));
    }
    std::sort(sides.begin(), sides.end());
    return std::clamp(std::ilogb(sides[sides.size() / 2]) - 2, 1, kMaxLevels);
}

PixelFormat panorama_format(PixelFormat pictures) {
    return {pictures.type, starts_with_blue(pictures) ? ChannelOrder::Bgra : ChannelOrder::Rgba};
}

Defines blend_defines(PixelFormat format, Defines others) {
    if (starts_with_blue(format)) {
        format.order = format.channels() == 3 ? ChannelOrder::Rgb : ChannelOrder::Rgba;
    }
    return picture_defines(format, std::move(others));
}

Float4 in_stored_order(Rgb32f gain, PixelFormat format) {
    return starts_with_blue(format) ? Float4{gain.b, gain.g, gain.r, 1}
                                    : Float4{gain.r, gain.g, gain.b, 1};
}

Multiband::Multiband(Queue& queue, const Surface& surface, PixelFormat format, int levels,
                     int hard_levels, const PictureView& panorama)
    : queue_(queue), format_(format), hard_levels_(hard_levels), panorama_(panorama),
      finest_(queue, "image/blend/finest.cl", blend_defines(format, run_defines(queue))),
      pyramid_(queue, "image/blend/pyramid.cl", run_defines(queue)) {
    const auto [width, height] = surface.size();
    Patch patch{0, 0, width, height, width, height, surface.closed() ? 1 : 0};
    for (int level = 0; level <= levels; ++level) {
        sums_.push_back({patch, {}, {}});
        if (level >= hard_levels) {
            sums_.back().colors = zeros<Float4>(queue, size_of(patch).area());
        }
        patch = halved(patch);
        patch.x = 0;
    }
}

void Multiband::add(const PictureView& picture, Rgb32f gain, const LayerBox& box,
                    const Buffer<std::uint32_t>& coverage,
                    const ImageView<std::uint16_t>& weights) const {
    if (picture.empty()) {
        return;
    }
    const Patch& canvas = sums_.front().patch;
    const Patch patch{box.x,        box.y,         box.width,    box.height,
                      canvas.width, canvas.height, canvas.closed};
    const Float4 stored_gain = in_stored_order(gain, format_);
    const Level second = coarser_level(patch);
    finest_.launch("halve_picture", runs(second.patch), patch, picture, stored_gain, weights,
                   coverage, box, second.patch, second.colors, second.masks);
    if (hard_levels_ < 2) {
        add_bands(second, 1);
    } else {
        // The finest band then takes in the second.
        const Level third = halve(second);
        add_bands(third, 2);
        pyramid_.launch("expand", runs(second.patch), second.patch, second.masks, third.patch,
                        third.colors, second.colors);
    }
    finest_.launch("add_finest_band", runs(patch), patch, picture, stored_gain, weights,
                   second.patch, second.colors, sums_.front().colors, panorama_);
}

void Multiband::collapse(const ImageView<std::uint16_t>& owners) const {
    Level coarse;
    for (std::size_t level = sums_.size() - 1; level > 0 && level >= hard_levels_; --level) {
        const Level& sums = sums_[level];
        pyramid_.launch("collapse", runs(sums.patch), sums.patch, coarse.patch, coarse.colors,
                        sums.colors);
        coarse = sums;
    }
    const Patch& canvas = sums_.front().patch;
    if (hard_levels_ < 2) {
        write_rows(canvas, coarse, owners);
        return;
    }
    // The second level is made a few rows at a time, and never held whole.
    constexpr int kParts = 16;
    constexpr int kLeastRows = 64;
    const int rows_at_once = std::max(canvas.height / kParts, kLeastRows);
    in_parts(canvas.height, rows_at_once, [&](int first, std::size_t count) {
        Patch rows = canvas;
        rows.y = first;
        rows.height = static_cast<int>(count);
        Level second{halved(rows), {}, {}};
        second.patch.x = 0;
        second.colors = queue_.buffer<Float4>(size_of(second.patch).area());
        pyramid_.launch("expand", runs(second.patch), second.patch, second.masks, coarse.patch,
                        coarse.colors, second.colors);
        write_rows(rows, second, owners);
    });
}

void Multiband::add_bands(Level fine, std::size_t level) const {
    for (; level < sums_.size(); ++level) {
        const Level coarse = level + 1 < sums_.size() ? halve(fine) : Level();
        pyramid_.launch("add_band", runs(fine.patch), fine.patch, fine.colors, fine.masks,
                        coarse.patch, coarse.colors, sums_[level].colors);
        fine = coarse;
    }
}

Multiband::Level Multiband::halve(const Level& fine) const {
    Level coarse = coarser_level(fine.patch);
    pyramid_.launch("halve", runs(coarse.patch), fine.patch, fine.colors, fine.masks, coarse.patch,
                    coarse.colors, coarse.masks);
    return coarse;
}

void Multiband::write_rows(const Patch& rows, const Level& coarse,
                           const ImageView<std::uint16_t>& owners) const {
    finest_.launch("collapse_finest", runs(rows), rows, owners, coarse.patch, coarse.colors,
                   sums_.front().colors, panorama_);
}

Multiband::Level Multiband::coarser_level(const Patch& fine) const {
    const Patch patch = halved(fine);
    const std::size_t pixels = size_of(patch).area();
    return {patch, queue_.buffer<Float4>(pixels), queue_.buffer<float>(pixels)};
}

Range Multiband::runs(const Patch& patch) const {
    const int count = ceil_div(patch.width, tuned(queue_, tuning_table::kPyramidRun));
    return on_cpu(queue_) ? tasks(count, patch.height) : items(count, patch.height);
}

} // namespace ocellus::detail
