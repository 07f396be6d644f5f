#include "cli/registered.hpp"

#include "cli/command.hpp"
#include "cli/files.hpp"

#include <opencv2/imgproc.hpp>

#include <cmath>

namespace ocellus::cli {
namespace {

std::string sides(const cv::Mat& picture) {
    return number_text(picture.cols) + 'x' + number_text(picture.rows);
}

} // namespace

cv::Mat registered_to(const cv::Mat& map, const std::filesystem::path& map_file,
                      const cv::Mat& picture, const std::filesystem::path& picture_file) {
    // Sensors round their sizes: 848x480 goes with 1280x720.
    constexpr double kSameProportions = 0.01;
    if (picture.size() == map.size()) {
        return picture;
    }
    if (std::abs(picture.size().aspectRatio() / map.size().aspectRatio() - 1) > kSameProportions) {
        fail(picture_file, "is " + sides(picture) + ", but " + map_file.u8string() + " is " +
                               sides(map) +
                               "; they must have the same size, or be registered and "
                               "have the same proportions");
    }
    note("pictures of " + sides(picture) + " are resampled to the depth's " + sides(map) +
         ", and taken to show the same view");
    cv::Mat resampled;
    cv::resize(picture, resampled, map.size(), 0, 0,
               picture.cols > map.cols ? cv::INTER_AREA : cv::INTER_LINEAR);
    return resampled;
}

} // namespace ocellus::cli
