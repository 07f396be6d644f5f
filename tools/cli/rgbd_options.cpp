#include "cli/rgbd_options.hpp"

#include "cli/pictures.hpp"

namespace ocellus::cli {

Option& RgbdOptions::declare(Options& options) {
    Option& depth = depth_.declare(options, "--depth", FileKind::Depth,
                                   "Depth maps, registered to the pictures");
    depth.assign = [this, assign = depth.assign](const std::string& text) {
        depth_name_ = text;
        assign(text);
    };
    camera_.declare(options).needs("--depth");
    options
        .choice(
            "--input", kind_,
            {{"depth", DepthEncoding::Kind::Depth}, {"disparity", DepthEncoding::Kind::Disparity}},
            "What the --depth files hold")
        .needs("--depth");
    camera_.declare_baseline(options);
    options
        .add("--scale", scale_,
             "Stored value per metre, or per pixel of disparity; else the calibration's, else 1000 "
             "for 16-bit depth, 256 for 16-bit disparity and 1 for the rest")
        .positive()
        .needs("--depth");
    return depth;
}

void RgbdOptions::check() const {
    if (given() && !camera_.given()) {
        throw UsageError("no intrinsics for " + depth_name_ +
                         ": give the calibration with --camera");
    }
}

RegisteredDepth RgbdOptions::read(const Job& job, const cv::Mat& picture) const {
    const std::filesystem::path file = depth_.file_for(job);
    const cv::Mat map = read_depth(file);
    require_same_size(picture, job.file(), map, file);
    const io::Calibration calibration = camera_.calibration_for(job);
    if (kind_ == DepthEncoding::Kind::Disparity) {
        const StereoCamera stereo = calibration.stereo({map.cols, map.rows});
        const double scale = scale_.value_or(calibration.disparity_scale.value_or(0));
        return {file, map, DepthEncoding::disparity(stereo, scale), stereo.left};
    }
    if (map.depth() == CV_8U && !scale_) {
        throw FileError(file.u8string() + " has 8 bits, so it is more likely a rendering than "
                                          "depth; if it is depth, give --scale");
    }
    return {file, map, DepthEncoding::depth(scale_.value_or(calibration.depth_scale.value_or(0))),
            calibration.intrinsics({map.cols, map.rows})};
}

} // namespace ocellus::cli
