#include "cli/registered.hpp"

#include "cli/command.hpp"
#include "cli/files.hpp"
#include "cli/text.hpp"

#include <opencv2/imgproc.hpp>

#include <cmath>

namespace ocellus::cli {

cv::Mat registered_to(const cv::Mat& map, const std::filesystem::path& map_file,
                      const cv::Mat& picture, const std::filesystem::path& picture_file) {
    // Sensors round their sizes: 848x480 goes with 1280x720.
    constexpr double kSameProportions = 0.01;
    if (picture.size() == map.size()) {
        return picture;
    }
    if (std::abs(picture.size().aspectRatio() / map.size().aspectRatio() - 1) > kSameProportions) {
        fail(picture_file, "is " + size_text(picture.size()) + ", but " + map_file.u8string() +
                               " is " + size_text(map.size()) +
                               "; they must have the same size, or be registered and "
                               "have the same proportions");
    }
    note("pictures of " + size_text(picture.size()) + " are resampled to the depth's " +
         size_text(map.size()) + ", and taken to show the same view");
    cv::Mat resampled;
    cv::resize(picture, resampled, map.size(), 0, 0,
               picture.cols > map.cols ? cv::INTER_AREA : cv::INTER_LINEAR);
    return resampled;
}

} // namespace ocellus::cli
