#include "cli/commands/distance/preview.hpp"

#include <opencv2/core.hpp>

#include "cli/preview.hpp"

namespace ocellus::cli {

cv::Mat draw_distances(const cv::Mat& distance) {
    constexpr int kContours = 12;
    const cv::Mat finite = cv::abs(distance) < FLT_MAX;
    const double greatest = cv::norm(distance, cv::NORM_INF, finite);
    cv::Mat canvas = colorize(distance);
    if (greatest > 0) {
        cv::Mat bands;
        distance.convertTo(bands, CV_32S, kContours / greatest, -0.5);
        cv::Mat lined = canvas.clone();
        draw_borders(lined, bands, cv::Scalar::all(0));
        cv::addWeighted(canvas, 0.7, lined, 0.3, 0, canvas);
    }
    canvas.setTo(cv::Scalar::all(255), distance == 0);
    cv::Mat sides;
    cv::Mat(distance < 0).convertTo(sides, CV_32S);
    draw_borders(canvas, sides, cv::Scalar::all(255));
    return canvas;
}

} // namespace ocellus::cli
