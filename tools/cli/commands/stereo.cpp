#include "cli/command.hpp"
#include "cli/map_cloud.hpp"
#include "cli/pictures.hpp"
#include "cli/preview.hpp"
#include "cli/stereo_input.hpp"

#include <ocellus/depth.hpp>
#include <ocellus/io/cloud.hpp>
#include <ocellus/io/file.hpp>
#include <ocellus/opencv.hpp>

#include <opencv2/core.hpp>

namespace ocellus::cli {
namespace {

/// KITTI's: the stored value per pixel of disparity.
constexpr int kPngScale = 256;

struct Found {
    cv::Mat disparity;
    cv::Mat left;
    cv::Mat points; ///< Empty without a camera.
};

/// A DepthView takes negative values for none, so the offset that makes them positive goes first.
cv::Mat points_of(Queue& queue, const cv::Mat& disparity, StereoCamera camera) {
    const cv::Mat shifted = disparity + std::exchange(camera.disparity_offset, 0);
    const Image<float> on_device = queue.upload(view<float>(shifted));
    return to_mat(
        queue, depth_to_points(queue, {on_device, DepthEncoding::disparity(camera)}, camera.left));
}

cv::Mat for_png(const cv::Mat& disparity) {
    cv::Mat stored = disparity.clone();
    cv::patchNaNs(stored, 0);
    stored.convertTo(stored, CV_16U, kPngScale);
    return stored;
}

/// As --camera reads it.
void write_camera(const std::filesystem::path& file, const StereoCamera& camera, cv::Size size) {
    std::string text;
    for (const auto& [name, value] : {std::pair<const char*, double>("width", size.width),
                                      {"height", size.height},
                                      {"fx", camera.left.fx},
                                      {"fy", camera.left.fy},
                                      {"cx", camera.left.cx},
                                      {"cy", camera.left.cy},
                                      {"baseline", camera.baseline},
                                      {"disparity_offset", camera.disparity_offset}}) {
        text += name + (": " + number_text(value)) + '\n';
    }
    io::write_file(file, text);
}

/// The left picture and its disparity, on a scale that a few stray matches do not stretch.
cv::Mat draw(const Found& found) {
    std::vector<float> values;
    std::copy_if(found.disparity.begin<float>(), found.disparity.end<float>(),
                 std::back_inserter(values), [](float value) { return !std::isnan(value); });
    const auto quantile = [&](double share) {
        const auto at = values.begin() + static_cast<std::ptrdiff_t>(share * values.size());
        std::nth_element(values.begin(), at, values.end());
        return values.empty() ? 0.0F : *at;
    };
    const float low = std::floor(quantile(0.002));
    const float high = std::floor(quantile(0.998)) + 1;
    cv::Mat picture = to_display(found.left);
    draw_caption(picture, std::to_string(100 * values.size() / found.disparity.total()) +
                              "% matched; blue " + number_text(low) + " to red " +
                              number_text(high) + " px");
    const cv::Mat map = colorize(found.disparity, low, high);
    if (picture.cols < 2 * picture.rows) {
        return side_by_side({picture, map});
    }
    picture.push_back(map);
    return picture;
}

class StereoCommand final : public FileCommand {
    void declare(Options& options) override {
        options.inputs(FileKind::Picture, "Left pictures");
        pair_.declare(options, true);
        camera_.declare(options);
        camera_.declare_baseline(options);
        options["--baseline"].needs("--camera");
        options.choice("--format", as_npy_, {{"png", false}, {"npy", true}},
                       "The disparity's file format; png holds 0 to 256 pixels");

        const Condition has_camera = [this] { return camera_.given(); };
        options.output("disparity.png", "16-bit, 256 a pixel; 0 is none",
                       [this] { return !as_npy_; });
        options.output("disparity.npy", "with --format npy: float32 pixels; NaN is none",
                       [this] { return as_npy_; });
        options.output("cloud.ply", "with --camera: the coloured points, in metres", has_camera);
        options.output("camera.yaml", "with --camera: the disparity's own camera", has_camera);
        options.output("rectified.png", "with --camera: the left picture as the disparity sees it",
                       has_camera);
    }

    void prepare(Run& /*run*/) override {
        const StereoOptions& matching = pair_.matching();
        validate(matching);
        if (!as_npy_ && (matching.min_disparity < 0 || matching.max_disparity > kPngScale)) {
            throw UsageError("a PNG holds disparities from 0 to 256; give --format npy");
        }
    }

    void process(Job& job) override {
        const PairInput pair = pair_.read(job, camera_);
        const Found found = job.on_device([&](Queue& queue) {
            const MatchedPair matched = match_pair(queue, pair);
            const cv::Mat disparity = to_mat(queue, matched.disparity);
            return Found{disparity, pair.rectification ? to_mat(queue, matched.left) : pair.left,
                         pair.camera ? points_of(queue, disparity, *pair.camera) : cv::Mat()};
        });
        if (std::all_of(found.disparity.begin<float>(), found.disparity.end<float>(),
                        [](float value) { return std::isnan(value); })) {
            note("warning: " + job.label() + ": nothing matches; the pictures lack texture");
        }
        write_picture(job.output(as_npy_ ? "disparity.npy" : "disparity.png"),
                      as_npy_ ? found.disparity : for_png(found.disparity));
        if (pair.camera) {
            io::write_ply(job.output("cloud.ply"), to_cloud(found.points, to_display(found.left)));
            write_camera(job.output("camera.yaml"), *pair.camera, pair.disparity_size());
            write_picture(job.output("rectified.png"), found.left);
        }
        job.preview([&] { return draw(found); });
    }

    PairOptions pair_;
    CameraOption camera_;
    bool as_npy_ = false;
};

const Registration<StereoCommand> kStereo("stereo",
                                          "Disparity and coloured clouds from stereo pairs");

} // namespace
} // namespace ocellus::cli
