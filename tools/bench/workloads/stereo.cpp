#include "scenes/stereo.hpp"
#include "bench/inputs.hpp"
#include "scenes/image_checks.hpp"

#ifdef OCELLUS_HAS_OPENCV
#include <opencv2/calib3d.hpp>
#endif

#include <cmath>

namespace ocellus::bench {
namespace {

using scenes::StereoPair;

constexpr Size kKitti{1242, 375};

HostImage<std::uint8_t> grey_of(const std::filesystem::path& file, Size size) {
    const HostImage<Bgr8> color = resize(read_color(file), size);
    HostImage<std::uint8_t> grey(size);
    std::transform(color.begin(), color.end(), grey.begin(), [](Bgr8 pixel) {
        return static_cast<std::uint8_t>((77 * pixel.r + 150 * pixel.g + 29 * pixel.b + 128) >> 8);
    });
    return grey;
}

/// A KITTI pair brought to `size`. Its disparity is the data set's, from StereoSGBM.
StereoPair road_pair(Row& row, Size size) {
    const auto file = row.data_file("road/left/um_000003.jpg");
    if (!file) {
        return scenes::street_pair(size);
    }
    StereoPair pair{grey_of(*file, size),
                    grey_of(row.data_file("road/right/um_000003.jpg").value(), size),
                    HostImage<float>(size),
                    {}};
    const auto stored = read_values(row.data_file("road/disparity/um_000003.png").value());
    const float scale = static_cast<float>(size.width) / static_cast<float>(256 * stored.width());
    scenes::for_each_pixel(size, [&](int x, int y) {
        pair.disparity(x, y) =
            scale * stored(x * stored.width() / size.width, y * stored.height() / size.height);
    });
    return pair;
}

void time_opencv([[maybe_unused]] Row& row, [[maybe_unused]] const StereoPair& pair,
                 [[maybe_unused]] const StereoOptions& options) {
#ifdef OCELLUS_HAS_OPENCV
    if (!row.wants_cpu_peers()) {
        return;
    }
    const cv::Mat left(pair.left.height(), pair.left.width(), CV_8U, pair.left.data());
    const cv::Mat right(left.size(), CV_8U, pair.right.data());
    const bool has_diagonals = options.paths == 8;
    const auto matcher = cv::StereoSGBM::create(
        0, options.max_disparity, 5, 200, 800, 1, 0, 10, 100, 2,
        has_diagonals ? cv::StereoSGBM::MODE_HH : cv::StereoSGBM::MODE_SGBM_3WAY);
    cv::Mat disparity;
    row.peer(has_diagonals ? "OpenCV StereoSGBM HH" : "OpenCV StereoSGBM 3WAY",
             [&] { matcher->compute(left, right, disparity); });
#endif
}

void time_matching(Row& row, Size size, int max_disparity, int paths) {
    Queue& queue = row.queue();
    const StereoPair pair = road_pair(row, size);
    StereoOptions options;
    options.max_disparity = max_disparity;
    options.paths = paths;
    const auto left = queue.upload(pair.left);
    const auto right = queue.upload(pair.right);
    Image<float> disparity;
    row.resident([&] { disparity = stereo(queue, left, right, options, disparity); });

    const HostImage<float> found = queue.download(disparity);
    const auto [density, wrong] =
        scenes::score_disparity(found, pair.disparity, 3.0 * size.width / kKitti.width);
    row.check(density > 0.7 && wrong < 0.05, "most pixels have the reference's disparity");
    row.note(std::to_string(std::lround(100 * density)) + "% of the reference's pixels, " +
             std::to_string(std::lround(100 * wrong)) + "% of them different");
    row.moves(size.area() * (2 + sizeof(float)));
    row.host([&] {
        queue.upload(pair.left, left);
        queue.upload(pair.right, right);
        queue.download(stereo(queue, left, right, options, disparity), found);
    });
    time_opencv(row, pair, options);
}

void stereo_workloads(Bench& bench) {
    for (const int paths : {4, 8}) {
        const std::string variant = paths == 4 ? "" : "8-paths";
        bench.row("stereo-kitti", variant,
                  [=](Row& row) { time_matching(row, kKitti, 128, paths); });
        bench.row("stereo-1080p", variant,
                  [=](Row& row) { time_matching(row, kFullHd, 256, paths); });
    }
}

const Registration kRegistered(stereo_workloads);

} // namespace
} // namespace ocellus::bench
