#include "cli/command.hpp"
#include "cli/geometry_option.hpp"
#include "cli/pictures.hpp"
#include "cli/preview.hpp"

#include <ocellus/io/array.hpp>
#include <ocellus/opencv.hpp>

#include <opencv2/core.hpp>

namespace ocellus::cli {
namespace {

struct HostDistances {
    cv::Mat distance;
    cv::Mat nearest;
    HostImage<std::int64_t> squared;
};

/// Distances on a colour scale, with contour lines, and the sites or their outline in white.
cv::Mat draw_distances(const cv::Mat& distance) {
    constexpr int kContours = 12;
    const cv::Mat finite = cv::abs(distance) < FLT_MAX;
    const double greatest = cv::norm(distance, cv::NORM_INF, finite);
    cv::Mat canvas = colorize(distance);
    if (greatest > 0) {
        cv::Mat bands;
        distance.convertTo(bands, CV_32S, kContours / greatest, -0.5);
        cv::Mat lined = canvas.clone();
        draw_borders(lined, bands, cv::Scalar::all(0));
        cv::addWeighted(canvas, 0.7, lined, 0.3, 0, canvas);
    }
    canvas.setTo(cv::Scalar::all(255), distance == 0);
    cv::Mat sides;
    cv::Mat(distance < 0).convertTo(sides, CV_32S);
    draw_borders(canvas, sides, cv::Scalar::all(255));
    return canvas;
}

class DistanceCommand final : public FileCommand {
    void declare(Options& options) override {
        options.inputs(FileKind::Mask, "Masks; their zero or transparent pixels are the sites");
        options.add_table(option_table(options_), {"metric", "canvas", "first_row"});
        options["--squared"].excludes("--sphere");
        options["--spacing"].positive().excludes("--sphere");
        geometry_.declare(options);
        options.choice("--format", as_npy_, {{"tiff", false}, {"npy", true}},
                       "The distances' file format");
        options.output("distance.tiff", "float32; inf if there is no site",
                       [this] { return !as_npy_; });
        options.output("distance.npy", "the same with --format npy", [this] { return as_npy_; });
        options.output("nearest.npy", "int32: y * width + x, or -1",
                       [this] { return options_.nearest; });
        options.output("squared.npy", "int64, or -1", [this] { return options_.squared; });
    }

    void prepare(Run& /*run*/) override {
        if (geometry_.canvas && !geometry_.sphere) {
            throw UsageError("--canvas needs --sphere");
        }
        if (options_.squared && options_.geometry.spacing_x != options_.geometry.spacing_y) {
            throw UsageError("--squared needs equal spacings");
        }
        options_.geometry.metric = geometry_.metric();
    }

    void process(Job& job) override {
        const cv::Mat mask = read_mask(job.file());
        const DistanceOptions options = options_for({mask.cols, mask.rows});
        const HostDistances result = job.on_device([&](Queue& queue) {
            const Distances found =
                distance_transform(queue, queue.upload(view<std::uint8_t>(mask)), options);
            return HostDistances{to_mat(queue, found.distance), to_mat(queue, found.nearest),
                                 queue.download(found.squared)};
        });
        if (std::isinf(result.distance.at<float>(0, 0))) {
            note(job.label() + " has no pixel to measure to, so its distances are infinite");
        }
        write_picture(job.output(as_npy_ ? "distance.npy" : "distance.tiff"), result.distance);
        if (options.nearest) {
            write_picture(job.output("nearest.npy"), result.nearest);
        }
        if (options.squared) {
            const std::vector<std::size_t> shape(mask.size.p, mask.size.p + 2);
            io::write_npy(job.output("squared.npy"), {result.squared.data(), shape});
        }
        job.preview([&] { return draw_distances(result.distance); });
    }

    DistanceOptions options_for(Size size) const {
        DistanceOptions options = options_;
        if (geometry_.canvas) {
            options.geometry.canvas = *geometry_.canvas;
            const int middle = std::max(geometry_.canvas->height - size.height, 0) / 2;
            options.geometry.first_row = geometry_.origin ? (*geometry_.origin)[1] : middle;
            geometry_.note_guessed_origin(size);
        }
        return options;
    }

    DistanceOptions options_;
    GeometryOption geometry_;
    bool as_npy_ = false;
};

const Registration<DistanceCommand> kDistance("distance", "Exact distance transforms of masks");

} // namespace
} // namespace ocellus::cli
