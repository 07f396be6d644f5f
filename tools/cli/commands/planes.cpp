#include "cli/command.hpp"
#include "cli/companion.hpp"
#include "cli/depth_input.hpp"
#include "cli/map_cloud.hpp"
#include "cli/pictures.hpp"
#include "cli/preview.hpp"
#include "cli/registered.hpp"
#include "cli/tables.hpp"

#include <ocellus/error.hpp>
#include <ocellus/io/cloud.hpp>
#include <ocellus/planes.hpp>

#include <opencv2/core.hpp>

#include <algorithm>
#include <cmath>

namespace ocellus::cli {
namespace {

constexpr double kMillimetresPerMetre = 1000;

enum class MapFormat { Png, Tiff, Npy };

struct Found {
    DepthEncoding encoding; // with its scale settled
    std::vector<Plane> planes;
    cv::Mat labels;
    cv::Mat depth;
    cv::Mat points;
    cv::Mat normals;
    float depth_noise = 0;
};

void check_scale(const Found& found, const std::filesystem::path& file) {
    std::vector<float> depths;
    std::copy_if(found.depth.begin<float>(), found.depth.end<float>(), std::back_inserter(depths),
                 [](float z) { return z > 0; });
    if (depths.empty()) {
        return;
    }
    const auto median = depths.begin() + static_cast<std::ptrdiff_t>(depths.size() / 2);
    std::nth_element(depths.begin(), median, depths.end());
    if (*median < detail::kMinPlausibleDepth || *median > detail::kMaxPlausibleDepth) {
        throw FileError(file.u8string() + ": at scale " + number_text(found.encoding.scale) +
                        " the median depth is " + number_text(*median, 4) +
                        " m; give the right --scale");
    }
}

// The cleaned map as floats in the units of the input, whose values stay where nothing changed.
cv::Mat in_stored_units(const Found& found, const DepthInput& input, bool smoothed) {
    const DepthEncoding& encoding = found.encoding;
    cv::Mat values;
    input.map.convertTo(values, CV_32F);
    for (int y = 0; y < values.rows; ++y) {
        for (int x = 0; x < values.cols; ++x) {
            const double z = found.depth.at<float>(y, x);
            if (z > 0 && (smoothed || found.labels.at<int>(y, x) != kNoPlane)) {
                const double measure =
                    encoding.kind == DepthEncoding::Kind::Depth
                        ? z
                        : input.camera.fx * encoding.baseline / z - encoding.disparity_offset;
                values.at<float>(y, x) =
                    static_cast<float>(measure * encoding.scale + encoding.stored_offset);
            }
        }
    }
    return values;
}

// A PNG holds whole numbers, which would destroy floats in metres or in pixels of disparity.
cv::Mat for_png(cv::Mat values, const cv::Mat& stored, const DepthEncoding& encoding) {
    constexpr double kKittiScale = 256;
    if (stored.depth() == CV_32F) {
        const bool is_depth = encoding.kind == DepthEncoding::Kind::Depth;
        const double scale =
            std::max(encoding.scale, is_depth ? kMillimetresPerMetre : kKittiScale);
        values *= scale / encoding.scale;
        values.setTo(0, ~((values > 0) & (values < UINT16_MAX)));
        note("a PNG cannot hold floats, so depth.png has scale " + number_text(scale) +
             ", and 0 where that overflows; --format tiff keeps the input's units");
    }
    values.convertTo(values, CV_16U);
    return values;
}

void write_table(const std::filesystem::path& file, const std::vector<Plane>& planes) {
    Csv table("plane,nx,ny,nz,d,pixels");
    for (std::size_t i = 0; i < planes.size(); ++i) {
        const Plane& plane = planes[i];
        table.row(i, plane.normal.x, plane.normal.y, plane.normal.z, plane.distance, plane.pixels);
    }
    table.write(file);
}

cv::Mat as_16_bit(const cv::Mat& labels) {
    cv::Mat stored;
    labels.convertTo(stored, CV_16U);
    return stored.setTo(UINT16_MAX, labels == kNoPlane);
}

// The planes over the picture, beside the normals: red is right, green up, blue toward the camera.
cv::Mat draw(const Found& found, const cv::Mat& colors) {
    constexpr double kOpacity = 0.55;
    constexpr float kMiddle = 127.5F;
    cv::Mat canvas = colors.empty() ? cv::Mat::zeros(found.labels.size(), CV_8UC3) : colors.clone();
    paint_labels(canvas, found.labels, kOpacity);
    draw_caption(canvas, std::to_string(found.planes.size()) + " planes, noise " +
                             number_text(found.depth_noise * kMillimetresPerMetre, 1) +
                             " mm at 1 m");
    cv::Mat normals;
    cv::transform(
        found.normals, normals,
        cv::Matx34f(0, 0, -kMiddle, kMiddle, 0, -kMiddle, 0, kMiddle, kMiddle, 0, 0, kMiddle));
    cv::patchNaNs(normals, 0);
    normals.convertTo(normals, CV_8U);
    return side_by_side({canvas, normals});
}

class PlanesCommand final : public FileCommand {
    void declare(Options& options) override {
        options.inputs(FileKind::Depth, "Depth maps; or with --depth, colour pictures or videos");
        Option& depth = depth_.declare(options, "--depth", FileKind::Depth,
                                       "Depth or disparity maps, registered to the pictures");
        depth.assign = [&options, assign = depth.assign](const std::string& text) {
            options.input_kind = FileKind::PictureOrVideo;
            assign(text);
        };
        sensor_.declare(options);
        options.add_table(option_table(options_));
        options.choice(
            "--format", format_,
            {{"png", MapFormat::Png}, {"tiff", MapFormat::Tiff}, {"npy", MapFormat::Npy}},
            "Of the cleaned map; tiff and npy hold floats");

        options.output("planes.png", "each pixel's plane; 65535 is none");
        options.output("planes.csv", "plane,nx,ny,nz,d,pixels with n.p + d = 0, the largest first");
        const auto is = [this](MapFormat format) {
            return [this, format] { return format == format_; };
        };
        options.output("depth.png", "the cleaned map, in the input's units", is(MapFormat::Png));
        options.output("depth.tiff", "with --format tiff: the same as floats", is(MapFormat::Tiff));
        options.output("depth.npy", "with --format npy: the same as floats", is(MapFormat::Npy));
        options.output("cloud.ply", "the cleaned points, with normals and any colours");
    }

    void prepare(Run& /*run*/) override {
        sensor_.check(depth_.given() ? depth_.path().u8string() : "the maps");
    }

    void process(Job& job) override {
        const cv::Mat taken = depth_.given() ? job.picture() : cv::Mat();
        const std::filesystem::path file = depth_.given() ? depth_.file_for(job) : job.file();
        const cv::Mat map = read_depth(file);
        const cv::Mat picture = taken.empty() ? taken : registered_to(map, file, taken, job.file());
        const DepthInput input = sensor_.interpret(job, file, map);
        const Found found = job.on_device([&](Queue& queue) {
            const DeviceDepth depth = upload_depth(queue, input.map, input.encoding);
            const Planes result = picture.empty() ? planes(queue, depth, input.camera, options_)
                                                  : planes(queue, upload_picture(queue, picture),
                                                           depth, input.camera, options_);
            return Found{depth.encoding(),
                         queue.download(result.planes),
                         to_mat(queue, result.labels),
                         to_mat(queue, result.depth),
                         to_mat(queue, depth_to_points(queue, result.depth, input.camera)),
                         to_mat(queue, result.normals),
                         result.depth_noise};
        });
        check_scale(found, input.file);

        const cv::Mat colors = picture.empty() ? cv::Mat() : to_display(picture);
        const cv::Mat cleaned = in_stored_units(found, input, options_.smooth);
        write_picture(job.output("planes.png"), as_16_bit(found.labels));
        write_table(job.output("planes.csv"), found.planes);
        write_picture(job.output(map_name(format_)),
                      format_ == MapFormat::Png ? for_png(cleaned, input.map, found.encoding)
                                                : cleaned);
        io::write_ply(job.output("cloud.ply"), to_cloud(found.points, colors, found.normals));
        job.preview([&] { return draw(found, colors); });
    }

    static std::string map_name(MapFormat format) {
        if (format == MapFormat::Png) {
            return "depth.png";
        }
        return format == MapFormat::Tiff ? "depth.tiff" : "depth.npy";
    }

    Companion depth_;
    SensorOptions sensor_{/*called_depth=*/true};
    MapFormat format_ = MapFormat::Png;
    PlaneOptions options_;
};

const Registration<PlanesCommand> kPlanes("planes",
                                          "Planes and clean depth from depth, and colour if any");

} // namespace
} // namespace ocellus::cli
