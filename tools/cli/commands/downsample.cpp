#include "cli/cloud_files.hpp"
#include "cli/cloud_preview.hpp"
#include "cli/preview.hpp"

#include <ocellus/downsample.hpp>

namespace ocellus::cli {
namespace {

cv::Mat draw_thinned(const io::Cloud& thinned, std::size_t before) {
    std::vector<cv::Vec3b> colors(thinned.points.size(), cv::Vec3b::all(230));
    for (std::size_t i = 0; i < thinned.colors.size(); ++i) {
        colors[i] = {thinned.colors[i][2], thinned.colors[i][1], thinned.colors[i][0]};
    }
    cv::Mat canvas = draw_cloud(thinned, colors);
    draw_caption(canvas,
                 std::to_string(colors.size()) + " of " + std::to_string(before) + " points");
    return canvas;
}

class DownsampleCommand final : public FileCommand {
    void declare(Options& options) override {
        options.inputs(FileKind::Cloud, "Point clouds");
        options.add_table(option_table(options_));
        options["--voxel"].shown_as("SIZE").excludes("--farthest");
        reader_.declare(options);
        writer_.declare(options, "downsampled", "the thinned cloud, with its attributes");
        options.output("indices.npy",
                       "int32, with --farthest: the points in the order of their picking",
                       [this] { return options_.farthest > 0; });
    }

    void prepare(Run& /*run*/) override {
        if (options_.voxel == 0 && options_.farthest == 0) {
            throw UsageError("give --voxel or --farthest");
        }
    }

    void process(Job& job) override {
        const io::Cloud cloud = reader_.read(job.file());
        const bool by_voxels = options_.voxel > 0;
        const std::vector<std::int32_t> numbers = job.on_device([&](Queue& queue) {
            const Downsampled result = downsample(queue, cloud.points, options_);
            return queue.download(by_voxels ? result.voxels : result.indices);
        });
        const io::Cloud thinned =
            by_voxels ? io::merge_points(cloud, numbers) : io::select_points(cloud, numbers);
        if (!by_voxels) {
            io::write_npy(job.output("indices.npy"), {numbers.data(), {numbers.size()}});
            if (numbers.size() < static_cast<std::size_t>(options_.farthest)) {
                note("a cloud has fewer finite points than --farthest asks for; all are kept");
            }
        }
        writer_.write(job, thinned);
        job.preview([&] { return draw_thinned(thinned, cloud.points.size()); });
    }

    DownsampleOptions options_;
    CloudReader reader_;
    CloudWriter writer_;
};

const Registration<DownsampleCommand>
    kDownsample("downsample", "Thin point clouds to voxels or to their farthest points");

} // namespace
} // namespace ocellus::cli
