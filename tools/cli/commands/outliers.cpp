#include "cli/cloud_files.hpp"
#include "cli/cloud_preview.hpp"
#include "cli/preview.hpp"

#include <ocellus/outliers.hpp>

namespace ocellus::cli {
namespace {

cv::Mat draw_outliers(const io::Cloud& cloud, const std::vector<std::uint8_t>& mask,
                      std::size_t inliers) {
    std::vector<cv::Vec3b> colors(mask.size());
    for (std::size_t i = 0; i < mask.size(); ++i) {
        colors[i] = mask[i] != 0 ? cv::Vec3b(40, 40, 255) : no_value_color();
    }
    cv::Mat canvas = draw_cloud(cloud, colors);
    draw_caption(canvas, "red: " + std::to_string(mask.size() - inliers) + " outliers of " +
                             std::to_string(mask.size()));
    return canvas;
}

class OutliersCommand final : public FileCommand {
    void declare(Options& options) override {
        options.inputs(FileKind::Cloud, "Point clouds");
        options.add_table(option_table(options_));
        options["-k"].shown_as("K");
        options["--radius"].positive().excludes("-k").excludes("--sigma");
        options["--min-neighbors"].needs("--radius");
        reader_.declare(options);
        writer_.declare(options, "inliers",
                        "the other points in their order, with their attributes");
        options.output("outliers.npy", "bool: true for an outlier, or a point that is not finite");
    }

    void process(Job& job) override {
        const io::Cloud cloud = reader_.read(job.file());
        std::vector<std::uint8_t> mask;
        const std::vector<std::int32_t> inliers = job.on_device([&](Queue& queue) {
            const Outliers result = outliers(queue, Octree(queue, cloud.points), options_);
            mask = queue.download(result.mask);
            return queue.download(result.inliers);
        });
        writer_.write(job, io::select_points(cloud, inliers));
        io::ArrayView flags(mask.data(), {mask.size()});
        flags.holds_booleans = true;
        io::write_npy(job.output("outliers.npy"), flags);
        job.preview([&] { return draw_outliers(cloud, mask, inliers.size()); });
    }

    OutlierOptions options_;
    CloudReader reader_;
    CloudWriter writer_;
};

const Registration<OutliersCommand> kOutliers("outliers", "Remove the stray points of clouds");

} // namespace
} // namespace ocellus::cli
