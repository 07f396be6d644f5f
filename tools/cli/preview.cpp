#include "cli/preview.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>

#include <opencv2/imgproc.hpp>

#include "cli/pictures.hpp"

namespace ocellus::cli {
namespace {

constexpr int kLevels = 256;
constexpr double kTopLevel = kLevels - 1;

// The colours of the Turbo scale, as one row.
const cv::Mat3b& color_scale() {
    static const cv::Mat3b scale = [] {
        cv::Mat1b levels(1, kLevels);
        std::iota(levels.begin(), levels.end(), std::uint8_t{0});
        cv::Mat colors;
        cv::applyColorMap(levels, colors, cv::COLORMAP_TURBO);
        return colors;
    }();
    return scale;
}

const cv::Vec3b& color_at(double share) {
    return color_scale()(0, cvRound((share > 0 ? std::min(share, 1.0) : 0) * kTopLevel));
}

// Lines and text grow with the canvas, so that they look alike once it is fitted to a screen.
int stroke_of(const cv::Mat& canvas) {
    constexpr int kPixelsPerStroke = 1200;
    return std::max(1, std::max(canvas.cols, canvas.rows) / kPixelsPerStroke);
}

} // namespace

cv::Mat to_display(const cv::Mat& picture) {
    cv::Mat canvas;
    without_alpha(picture).convertTo(canvas, CV_8U, kTopLevel / white_of(picture));
    if (canvas.channels() == 1) {
        cv::cvtColor(canvas, canvas, cv::COLOR_GRAY2BGR);
    }
    return canvas;
}

cv::Scalar scale_color(double share) {
    return color_at(share);
}

cv::Mat colorize(const cv::Mat& values, double low, double high) {
    const cv::Mat1f floats = values;
    const double scale = high != low ? 1 / (high - low) : 0;
    cv::Mat3b canvas(values.size());
    for (int y = 0; y < floats.rows; ++y) {
        std::transform(floats[y], floats[y] + floats.cols, canvas[y], [&](double value) {
            return std::isfinite(value) ? color_at((value - low) * scale) : cv::Vec3b();
        });
    }
    return canvas;
}

cv::Mat colorize(const cv::Mat& values) {
    const cv::Mat1f floats = values;
    double low = 0;
    double high = 0;
    cv::minMaxLoc(floats, &low, &high, nullptr, nullptr,
                  cv::abs(floats) <= std::numeric_limits<float>::max());
    return colorize(floats, low, high);
}

cv::Scalar label_color(int label) {
    // Steps of the golden ratio never come back near a recent hue. The scale's ends are too dark.
    constexpr double kGoldenRatio = 0.6180339887498949;
    constexpr double kMargin = 0.08;
    const double turns = label * kGoldenRatio;
    return scale_color(kMargin + (turns - std::floor(turns)) * (1 - 2 * kMargin));
}

void paint_labels(cv::Mat& canvas, const cv::Mat& labels, double opacity) {
    cv::Mat painted = canvas.clone();
    for (int y = 0; y < labels.rows; ++y) {
        const int* row = labels.ptr<int>(y);
        for (const int* run = row; run != row + labels.cols;) {
            const int* end =
                std::find_if(run, row + labels.cols, [&](int label) { return label != *run; });
            if (*run >= 0) {
                const cv::Vec4b color = label_color(*run);
                std::fill_n(painted.ptr<cv::Vec3b>(y) + (run - row), end - run,
                            cv::Vec3b(color[0], color[1], color[2]));
            }
            run = end;
        }
    }
    cv::addWeighted(painted, opacity, canvas, 1 - opacity, 0, canvas);
}

void draw_borders(cv::Mat& canvas, const cv::Mat& labels, const cv::Scalar& color) {
    cv::Mat borders = cv::Mat::zeros(labels.size(), CV_8UC1);
    for (const cv::Point step : {cv::Point(1, 0), cv::Point(0, 1)}) {
        const cv::Rect here(0, 0, labels.cols - step.x, labels.rows - step.y);
        if (!here.empty()) {
            borders(here) |= labels(here) != labels(here + step);
        }
    }
    const int stroke = stroke_of(canvas);
    if (stroke > 1) {
        cv::dilate(borders, borders, cv::Mat::ones(stroke, stroke, CV_8UC1));
    }
    canvas.setTo(color, borders);
}

void draw_path(cv::Mat& canvas, const std::vector<cv::Point2f>& points, bool closed,
               const cv::Scalar& color, int weight) {
    constexpr int kFractionBits = 4;
    if (points.empty()) {
        return;
    }
    std::vector<cv::Point> fixed(points.size());
    std::transform(points.begin(), points.end(), fixed.begin(),
                   [](cv::Point2f point) { return cv::Point(point * (1 << kFractionBits)); });
    cv::polylines(canvas, fixed, closed, color, weight * stroke_of(canvas), cv::LINE_AA,
                  kFractionBits);
}

void draw_caption(cv::Mat& canvas, const std::string& text) {
    constexpr double kFontScale = 0.5;
    constexpr double kBandBrightness = 0.3;
    const int stroke = stroke_of(canvas);
    int descent = 0;
    const cv::Size size =
        cv::getTextSize(text, cv::FONT_HERSHEY_SIMPLEX, kFontScale * stroke, stroke, &descent);
    const int margin = descent + stroke;
    cv::Mat band = canvas(cv::Rect(0, 0, size.width + 2 * margin, size.height + 2 * margin) &
                          cv::Rect({}, canvas.size()));
    band *= kBandBrightness;
    cv::putText(canvas, text, {margin, margin + size.height}, cv::FONT_HERSHEY_SIMPLEX,
                kFontScale * stroke, cv::Scalar::all(kTopLevel), stroke, cv::LINE_AA);
}

cv::Mat side_by_side(const std::vector<cv::Mat>& panels) {
    std::vector<cv::Mat> fitted;
    for (const cv::Mat& panel : panels) {
        const double scale = static_cast<double>(panels.front().rows) / panel.rows;
        const cv::Size size(std::max(1, cvRound(panel.cols * scale)), panels.front().rows);
        cv::resize(panel, fitted.emplace_back(), size, 0, 0,
                   scale < 1 ? cv::INTER_AREA : cv::INTER_NEAREST);
    }
    cv::Mat canvas;
    cv::hconcat(fitted, canvas);
    return canvas;
}

void write_preview(const std::filesystem::path& file, const cv::Mat& canvas) {
    constexpr int kLongestJpegSide = 65500;
    const int factor = (std::max(canvas.cols, canvas.rows) - 1) / kLongestJpegSide + 1;
    cv::Mat fitted = canvas;
    if (factor > 1) {
        const cv::Size size(std::max(1, canvas.cols / factor), std::max(1, canvas.rows / factor));
        cv::resize(canvas, fitted, size, 0, 0, cv::INTER_AREA);
    }
    write_picture(file, fitted);
}

} // namespace ocellus::cli
