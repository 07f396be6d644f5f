#include "cli/map_cloud.hpp"

#include <cmath>

namespace ocellus::cli {

io::Cloud to_cloud(const cv::Mat& points, const cv::Mat& colors, const cv::Mat& normals) {
    io::Cloud cloud;
    for (int y = 0; y < points.rows; ++y) {
        for (int x = 0; x < points.cols; ++x) {
            const auto& point = points.at<cv::Vec3f>(y, x);
            if (std::isnan(point[2])) {
                continue;
            }
            cloud.points.push_back({point[0], point[1], point[2]});
            if (!colors.empty()) {
                const auto& color = colors.at<cv::Vec3b>(y, x);
                cloud.colors.push_back({color[2], color[1], color[0]});
            }
            if (!normals.empty()) {
                const auto& normal = normals.at<cv::Vec3f>(y, x);
                cloud.normals.push_back(std::isnan(normal[2])
                                            ? std::array<float, 3>{}
                                            : std::array{normal[0], normal[1], normal[2]});
            }
        }
    }
    return cloud;
}

} // namespace ocellus::cli
