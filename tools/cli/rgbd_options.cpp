#include "cli/rgbd_options.hpp"

#include "cli/pictures.hpp"
#include "cli/registered.hpp"

namespace ocellus::cli {

Option& RgbdOptions::declare(Options& options) {
    Option& depth = depth_.declare(options, "--depth", FileKind::Depth,
                                   "Depth or disparity maps, registered to the pictures");
    const std::size_t first_of_sensor = options.list.size();
    sensor_.declare(options);
    for (std::size_t i = first_of_sensor; i < options.list.size(); ++i) {
        options.list[i].needs("--depth");
    }
    return depth;
}

void RgbdOptions::check() const {
    if (given()) {
        sensor_.check(depth_.path().u8string());
    }
}

DepthInput RgbdOptions::read(const Job& job, cv::Mat& picture) const {
    const std::filesystem::path file = depth_.file_for(job);
    const cv::Mat map = read_depth(file);
    picture = registered_to(map, file, picture, job.file());
    return sensor_.interpret(job, file, map);
}

} // namespace ocellus::cli
