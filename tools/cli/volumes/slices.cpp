#include "cli/volumes/slices.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "cli/preview.hpp"

namespace ocellus::cli {
namespace {

constexpr int kLongestSide = 640;
/// However thin a slice is, it shows and has room for its name.
constexpr int kShortestSide = 4;
constexpr int kLeastRoom = 96;
constexpr int kGap = 8;

struct Axis {
    char name;
    int length;
    double spacing;
    std::size_t stride;
};

/// The voxels of `pixels` even steps along the axis, counted from `first`.
std::vector<std::size_t> steps_along(const Axis& axis, std::size_t pixels, std::size_t first) {
    std::vector<std::size_t> voxels(pixels);
    for (std::size_t i = 0; i < pixels; ++i) {
        voxels[i] = first + (2 * i + 1) * axis.length / (2 * pixels) * axis.stride;
    }
    return voxels;
}

} // namespace

Slices::Slices(Size3 size, Spacing spacing) {
    const Axis x{'x', size.width, spacing.x, 1};
    const Axis y{'y', size.height, spacing.y, static_cast<std::size_t>(size.width)};
    const Axis z{'z', size.depth, spacing.z, size.slice().area()};
    if (size.depth == 1) {
        panels_.push_back({0, steps_along(y, y.length, 0), steps_along(x, x.length, 0), {}});
        canvas_ = {size.width, size.height};
        return;
    }
    const double longest =
        std::max({x.length * x.spacing, y.length * y.spacing, z.length * z.spacing});
    const auto pixels = [&](const Axis& axis) {
        return std::max(cvRound(axis.length * axis.spacing / longest * kLongestSide),
                        kShortestSide);
    };
    for (const auto& [across, down, through] : {std::array{x, y, z}, {x, z, y}, {y, z, x}}) {
        const int middle = through.length / 2;
        const int left = panels_.empty() ? 0 : canvas_.width + kGap;
        panels_.push_back({left, steps_along(down, pixels(down), middle * through.stride),
                           steps_along(across, pixels(across), 0),
                           through.name + (" = " + std::to_string(middle))});
        canvas_ = {left + std::max(pixels(across), kLeastRoom),
                   std::max({canvas_.height, pixels(down), kLeastRoom})};
    }
}

void Slices::name(cv::Mat& canvas) const {
    for (const Panel& panel : panels_) {
        if (!panel.name.empty()) {
            const int width = std::max(static_cast<int>(panel.columns.size()), kLeastRoom);
            cv::Mat own = canvas(cv::Rect(panel.left, 0, width, canvas_.height));
            draw_caption(own, panel.name);
        }
    }
}

} // namespace ocellus::cli
