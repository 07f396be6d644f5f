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
        .add("--scale", scale_,
             "Stored depth per metre; else the calibration's depth_scale, else 1000 for 16 bits "
             "and 1 for floats")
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
    if (map.depth() == CV_8U && !scale_) {
        throw FileError(file.u8string() + " has 8 bits, so it is more likely a rendering than "
                                          "depth; if it is depth, give --scale");
    }
    return {map, DepthEncoding::depth(scale_.value_or(calibration.depth_scale.value_or(0))),
            calibration.intrinsics({map.cols, map.rows})};
}

} // namespace ocellus::cli
