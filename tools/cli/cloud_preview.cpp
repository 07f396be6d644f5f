#include "cli/cloud_preview.hpp"

#include <algorithm>
#include <cmath>

namespace ocellus::cli {
namespace {

using Point = std::array<double, 3>;

constexpr int kLongSide = 1200;
constexpr int kLeastSide = 480; // room for a caption
constexpr int kMargin = 40;
constexpr double kBackground = 24;

bool is_finite(const Point& point) {
    return std::isfinite(point[0] + point[1] + point[2]);
}

struct Extent {
    double middle = 0;
    double length = 0;
};

Extent extent_without_strays(const io::Cloud& cloud, std::size_t axis) {
    constexpr std::size_t kOneStrayIn = 200;
    std::vector<double> values;
    for (const Point& point : cloud.points) {
        if (is_finite(point)) {
            values.push_back(point[axis]);
        }
    }
    if (values.empty()) {
        return {};
    }
    const auto strays = static_cast<std::ptrdiff_t>(values.size() / kOneStrayIn);
    std::nth_element(values.begin(), values.begin() + strays, values.end());
    const double low = values.begin()[strays];
    std::nth_element(values.begin(), values.end() - 1 - strays, values.end());
    const double high = values.end()[-1 - strays];
    return {low / 2 + high / 2, high - low};
}

cv::Mat draw_organised(const io::Cloud& cloud, const std::vector<cv::Vec3b>& colors) {
    cv::Mat_<cv::Vec3b> canvas(static_cast<int>(cloud.points.size() / cloud.width),
                               static_cast<int>(cloud.width), cv::Vec3b::all(kBackground));
    for (std::size_t i = 0; i < canvas.total(); ++i) {
        if (is_finite(cloud.points[i])) {
            canvas(static_cast<int>(i)) = colors[i];
        }
    }
    return canvas;
}

// Square dots, the nearest on top.
class Plot {
public:
    Plot(cv::Size size, int dot)
        : canvas_(size, cv::Vec3b::all(kBackground)), heights_(size, -HUGE_VAL), dot_(dot) {}

    // `x` runs right and `y` up from the middle.
    void add(double x, double y, double height, const cv::Vec3b& color) {
        if (!(std::abs(x) < canvas_.cols && std::abs(y) < canvas_.rows)) {
            return;
        }
        const cv::Rect dot(cvRound(x) + (canvas_.cols - dot_) / 2,
                           (canvas_.rows - dot_) / 2 - cvRound(y), dot_, dot_);
        const cv::Rect shown = dot & cv::Rect({}, canvas_.size());
        for (int row = shown.y; row < shown.br().y; ++row) {
            for (int column = shown.x; column < shown.br().x; ++column) {
                if (height > heights_(row, column)) {
                    heights_(row, column) = height;
                    canvas_(row, column) = color;
                }
            }
        }
    }

    cv::Mat canvas() const { return canvas_; }

private:
    cv::Mat_<cv::Vec3b> canvas_;
    cv::Mat_<double> heights_;
    int dot_;
};

cv::Mat draw_projected(const io::Cloud& cloud, const std::vector<cv::Vec3b>& colors) {
    const std::array extents{extent_without_strays(cloud, 0), extent_without_strays(cloud, 1),
                             extent_without_strays(cloud, 2)};
    std::size_t depth = 2;
    for (const std::size_t axis : {1U, 0U}) {
        depth = extents[axis].length < extents[depth].length ? axis : depth;
    }
    const std::size_t right = depth == 0 ? 1 : 0;
    const std::size_t up = depth == 2 ? 1 : 2;
    const double toward_viewer = depth == 1 ? -1 : 1; // keeps the view right-handed
    const double longest = std::max(extents[right].length, extents[up].length);
    const double scale = std::isnormal(longest) ? (kLongSide - 2 * kMargin) / longest : 0;
    const auto side = [&](std::size_t axis) {
        const double pixels = scale > 0 ? extents[axis].length * scale : 0;
        return std::max(cvRound(pixels) + 2 * kMargin, kLeastSide);
    };
    constexpr double kMaxDot = 12;
    const double spacing = kLongSide / std::sqrt(static_cast<double>(cloud.points.size() + 1));
    Plot plot({side(right), side(up)}, cvRound(std::clamp(0.7 * spacing, 1.0, kMaxDot)));
    for (std::size_t i = 0; i < cloud.points.size(); ++i) {
        const Point& p = cloud.points[i];
        if (is_finite(p)) {
            plot.add((p[right] - extents[right].middle) * scale,
                     (p[up] - extents[up].middle) * scale, toward_viewer * p[depth], colors[i]);
        }
    }
    return plot.canvas();
}

} // namespace

cv::Mat draw_cloud(const io::Cloud& cloud, const std::vector<cv::Vec3b>& colors) {
    constexpr std::size_t kLeastPictureSide = 100;
    constexpr std::size_t kMaxPictureSide = 16384;
    const std::size_t height = cloud.width > 0 ? cloud.points.size() / cloud.width : 0;
    const bool is_picture = std::min(cloud.width, height) >= kLeastPictureSide &&
                            std::max(cloud.width, height) <= kMaxPictureSide;
    return is_picture ? draw_organised(cloud, colors) : draw_projected(cloud, colors);
}

} // namespace ocellus::cli
