#include "cli/cloud_files.hpp"
#include "cli/cloud_preview.hpp"
#include "cli/preview.hpp"

#include <ocellus/octree.hpp>

namespace ocellus::cli {
namespace {

cv::Mat draw_normals(const io::Cloud& cloud) {
    const auto channel = [](float part) { return cv::saturate_cast<uchar>(127.5F * (1 + part)); };
    std::vector<cv::Vec3b> colors;
    colors.reserve(cloud.normals.size());
    for (const auto& [x, y, z] : cloud.normals) {
        colors.push_back(std::isnan(x) ? no_value_color()
                                       : cv::Vec3b(channel(z), channel(y), channel(x)));
    }
    cv::Mat canvas = draw_cloud(cloud, colors);
    draw_caption(canvas, "normals: x red, y green, z blue");
    return canvas;
}

class NormalsCommand final : public FileCommand {
    void declare(Options& options) override {
        options.inputs(FileKind::Cloud, "Point clouds");
        options.add_table(option_table(options_));
        options["-k"].shown_as("K").without_default("; " + number_text(options_.k) +
                                                    " without --radius");
        options["--radius"].positive();
        options["--viewpoint"].without_default(
            "; without it, toward the file's viewpoint or 0,0,0");
        reader_.declare(options);
        writer_.declare(options, "normals",
                        "the points in their order, with normals and curvature");
    }

    void prepare(Run& /*run*/) override {
        if (is_given("--radius") && !is_given("-k")) {
            options_.k = 0;
        }
        if (is_given("--viewpoint") && options_.orient == Orient::Auto) {
            options_.orient = Orient::Viewpoint;
        }
    }

    void process(Job& job) override {
        io::Cloud cloud = reader_.read(job.file());
        CloudNormalOptions options = options_;
        if (!is_given("--viewpoint") && cloud.viewpoint) {
            options.viewpoint = *cloud.viewpoint;
        }
        if (cloud.las && options.orient == Orient::Auto) {
            options.orient = Orient::Up; // a survey has z up, wherever its origin is
        }
        const std::vector<Float3> normals = job.on_device([&](Queue& queue) {
            const CloudNormals result = cloud_normals(queue, Octree(queue, cloud.points), options);
            cloud.curvature = queue.download(result.curvature);
            return queue.download(result.normals);
        });

        cloud.normals.clear();
        std::size_t missing = 0;
        for (std::size_t i = 0; i < normals.size(); ++i) {
            cloud.normals.push_back({normals[i].x, normals[i].y, normals[i].z});
            const auto [x, y, z] = cloud.points[i];
            missing += std::isnan(normals[i].x) && std::isfinite(x + y + z) ? 1 : 0;
        }
        if (missing > 0) {
            note("some points have too few distinct neighbours for a plane, or only ones on a "
                 "line; their normals are NaN");
        }
        writer_.write(job, cloud);
        job.preview([&] { return draw_normals(cloud); });
    }

    CloudNormalOptions options_;
    CloudReader reader_;
    CloudWriter writer_;
};

const Registration<NormalsCommand> kNormals("normals", "Normals and curvature of point clouds");

} // namespace
} // namespace ocellus::cli
