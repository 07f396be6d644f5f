#include "cli/command.hpp"
#include "cli/commands/distance/preview.hpp"
#include "cli/commands/distance/volumes.hpp"
#include "cli/files.hpp"
#include "cli/geometry_option.hpp"
#include "cli/pictures.hpp"

#include <ocellus/io/array.hpp>
#include <ocellus/opencv.hpp>

#include <opencv2/core.hpp>

namespace ocellus::cli {
namespace {

enum class Format { Tiff, Npy, Nifti };
constexpr std::array kDistanceFiles{"distance.tiff", "distance.npy", "distance.nii.gz"};

constexpr const char* kOnlyForPictures =
    "--wrap, --sphere and --method flood take neither volumes nor --labels";

struct HostDistances {
    cv::Mat distance;
    cv::Mat nearest;
    HostImage<std::int64_t> squared;
};

class DistanceCommand final : public FileCommand {
    void declare(Options& options) override {
        options.inputs(FileKind::Mask,
                       "Masks or volumes; their zero or transparent pixels are the sites");
        options.add_table(option_table(options_), {"metric", "canvas", "first_row", "spacing"});
        volumes_.declare(options);
        options["--squared"].excludes("--sphere");
        options["--spacing"].excludes("--sphere");
        options.add("--labels", labels_, "Measure each object to the nearest other label")
            .excludes("--invert");
        options
            .add("--memory-limit", megabytes_,
                 "Send a volume through the device in slabs that need no more")
            .shown_as("MB")
            .range(1e-3, 1e9);
        geometry_.declare(options);
        options.choice("--format", format_,
                       {{"tiff", Format::Tiff}, {"npy", Format::Npy}, {"nifti", Format::Nifti}},
                       "The distances' file format");
        options.output("distance.tiff", "float32; inf if there is no site",
                       [this] { return format_ == Format::Tiff; });
        options.output("distance.npy", "the same with --format npy",
                       [this] { return format_ == Format::Npy; });
        options.output("distance.nii.gz", "the same with --format nifti",
                       [this] { return format_ == Format::Nifti; });
        options.output("nearest.npy", "int32: the flat index (y * width + x), or -1",
                       [this] { return options_.nearest; });
        options.output("squared.npy", "int64, or -1", [this] { return options_.squared; });
    }

    void prepare(Run& run) override {
        volumes_.prepare(run);
        options_.geometry.spacing_x = volumes_.picture_spacing().x;
        options_.geometry.spacing_y = volumes_.picture_spacing().y;
        if ((volumes_.is_on() || labels_) && !is_flat_and_exact()) {
            throw UsageError(kOnlyForPictures);
        }
        if (geometry_.canvas && !geometry_.sphere) {
            throw UsageError("--canvas needs --sphere");
        }
        if (options_.squared && options_.geometry.spacing_x != options_.geometry.spacing_y) {
            throw UsageError("--squared needs equal spacings");
        }
        options_.geometry.metric = geometry_.metric();
    }

    bool is_flat_and_exact() const {
        return !geometry_.closed() && options_.method == DistanceMethod::Exact;
    }

    const char* distance_file() const {
        return kDistanceFiles.at(static_cast<std::size_t>(format_));
    }

    void process(Job& job) override {
        if (!volumes_.takes(job) && !labels_) {
            measure_picture(job);
            return;
        }
        if (!is_flat_and_exact()) {
            fail(job.file(), kOnlyForPictures);
        }
        constexpr double kMegabyte = 1e6;
        const VolumeDistanceOptions options{
            {}, options_.invert, options_.signed_distance, options_.nearest, options_.max_distance};
        measure_volume(job, volumes_,
                       {options, labels_, options_.squared,
                        static_cast<std::size_t>(megabytes_.value_or(0) * kMegabyte),
                        distance_file()});
    }

    void measure_picture(Job& job) const {
        check_is_picture(job.file(), "--volume");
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
        if (format_ == Format::Nifti) {
            const Spacing spacing = volumes_.picture_spacing();
            const Frame frame{{mask.cols, mask.rows, 1}, {spacing.x, spacing.y}, {}, {}, true};
            write_stack(job.output(distance_file()), frame, result.distance.ptr<float>());
        } else {
            write_picture(job.output(distance_file()), result.distance);
        }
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
    VolumeOptions volumes_;
    bool labels_ = false;
    std::optional<double> megabytes_;
    Format format_ = Format::Tiff;
};

const Registration<DistanceCommand> kDistance("distance",
                                              "Exact distance transforms of masks and volumes");

} // namespace
} // namespace ocellus::cli
