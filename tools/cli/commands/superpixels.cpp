#include "cli/command.hpp"
#include "cli/pictures.hpp"
#include "cli/preview.hpp"
#include "cli/rgbd_options.hpp"

#include <ocellus/superpixels.hpp>

namespace ocellus::cli {
namespace {

enum class LabelFormat { Png, Npy };

/// In a 16-bit file this value means "none", so labels end one below it.
constexpr int kNoLabelInPng = 65535;

/// A result on the host. The last three are empty unless the graph was asked for.
struct Found {
    cv::Mat labels;
    std::vector<Superpixel> regions;
    std::vector<SuperpixelSurface> surfaces;
    std::vector<std::uint32_t> offsets;
    std::vector<std::int32_t> neighbors;
    std::vector<std::int32_t> border_lengths;
};

Found download(Queue& queue, const Superpixels& result, bool with_graph) {
    const SuperpixelGraph graph = with_graph ? superpixel_graph(queue, result) : SuperpixelGraph();
    return {to_mat(queue, result.labels),    queue.download(result.regions),
            queue.download(result.surfaces), queue.download(graph.offsets),
            queue.download(graph.neighbors), queue.download(graph.border_lengths)};
}

void write_labels_png(const std::filesystem::path& file, const Found& found) {
    if (found.regions.size() > kNoLabelInPng) {
        throw FileError(std::to_string(found.regions.size()) +
                        " superpixels are too many for the 16 bits of " + file.u8string() +
                        ": use --format npy, or a larger --size");
    }
    static_assert(static_cast<std::uint16_t>(kNoSuperpixel) == kNoLabelInPng);
    cv::Mat_<std::uint16_t> narrow(found.labels.size());
    std::copy_n(found.labels.ptr<std::int32_t>(), narrow.total(), narrow[0]);
    write_picture(file, narrow);
}

Csv region_table(const Found& found, bool has_depth) {
    Csv table(std::string("label,pixels,x,y,red,green,blue,left,top,width,height") +
              (has_depth ? ",points,px,py,pz,nx,ny,nz,coherence" : ""));
    const auto cells = [&](auto... values) { (table.cell(values), ...); };
    for (std::size_t label = 0; label < found.regions.size(); ++label) {
        const auto& [pixels, center, color, box] = found.regions[label];
        cells(label, pixels, center.x, center.y, color.r, color.g, color.b, box.x, box.y, box.width,
              box.height);
        if (has_depth) {
            const auto& [points, point, normal, coherence] = found.surfaces[label];
            cells(points, point.x, point.y, point.z, normal.x, normal.y, normal.z, coherence);
        }
        table.end_row();
    }
    return table;
}

Csv graph_table(const Found& found) {
    Csv table("label,neighbor,border_length");
    for (std::size_t label = 0; label < found.regions.size(); ++label) {
        for (std::uint32_t i = found.offsets[label]; i < found.offsets[label + 1]; ++i) {
            if (static_cast<std::size_t>(found.neighbors[i]) > label) {
                table.row(label, found.neighbors[i], found.border_lengths[i]);
            }
        }
    }
    return table;
}

/// Each superpixel in the colour that `color_of(label)` gives; black where there is none.
template <class ColorOf> cv::Mat painted(const Found& found, const ColorOf& color_of) {
    std::vector<cv::Vec3b> palette(found.regions.size() + 1);
    for (std::size_t label = 0; label < found.regions.size(); ++label) {
        palette[label + 1] = color_of(label);
    }
    cv::Mat_<cv::Vec3b> canvas(found.labels.size());
    for (int y = 0; y < canvas.rows; ++y) {
        const auto* labels = found.labels.ptr<int>(y);
        std::transform(labels, labels + canvas.cols, canvas[y],
                       [&](int label) { return palette[label + 1]; });
    }
    return std::move(canvas);
}

/// The borders over the picture; beside it the mean colours or, with depth, the mean normals.
cv::Mat draw_preview(const cv::Mat& picture, const Found& found) {
    cv::Mat outlined = to_display(picture);
    draw_borders(outlined, found.labels, {0, 220, 255});
    draw_caption(outlined, std::to_string(found.regions.size()) + " superpixels");
    return side_by_side({outlined, painted(found, [&](std::size_t label) {
                             if (found.surfaces.empty()) {
                                 const Rgb32f color = found.regions[label].color;
                                 return cv::Vec3f(color.b, color.g, color.r);
                             }
                             const Float3 normal = found.surfaces[label].normal;
                             return cv::Vec3f(1 - normal.z, 1 - normal.y, 1 + normal.x) * 127.5;
                         })});
}

class SuperpixelsCommand final : public FileCommand {
    void declare(Options& options) override {
        options.inputs(FileKind::PictureOrVideo, "Pictures or videos");
        options.add_table(option_table(options_));
        mask_.declare(options, "--mask", FileKind::Mask, "Leave out pixels where this is 0");
        rgbd_.declare(options);
        options["--count"].excludes("--size");
        for (const char* flag : {"--depth-weight", "--normal-weight", "--skip-missing-depth"}) {
            options[flag].needs("--depth");
        }
        options.choice("--format", format_, {{"png", LabelFormat::Png}, {"npy", LabelFormat::Npy}},
                       "Of the labels");
        options.add("--graph", with_graph_, "Also write which superpixels touch");

        options.output("labels.png", "16-bit labels from 0; 65535 is none",
                       [this] { return format_ == LabelFormat::Png; });
        options.output("labels.npy", "with --format npy: int32 labels; -1 is none",
                       [this] { return format_ == LabelFormat::Npy; });
        options.output("superpixels.csv", "size, centre, colour and box; with depth, the surface");
        options.output("graph.csv", "with --graph: each pair that touches",
                       [this] { return with_graph_; });
    }

    void prepare(Run& /*run*/) override {
        rgbd_.check();
        const bool is_nasp = options_.metric == SuperpixelMetric::Nasp;
        if (is_nasp && !rgbd_.given()) {
            throw UsageError("--metric nasp needs --depth");
        }
        if (!is_nasp && (is_given("--sigmas") || options_.update == SuperpixelUpdate::Bilateral)) {
            throw UsageError("--sigmas and --update bilateral need --metric nasp");
        }
    }

    [[nodiscard]] cv::Mat mask_for(const Job& job, const cv::Mat& picture) const {
        if (!mask_.given()) {
            return {};
        }
        const std::filesystem::path file = mask_.file_for(job);
        cv::Mat mask = read_mask(file);
        require_same_size(picture, job.file(), mask, file);
        return mask;
    }

    void process(Job& job) override {
        const cv::Mat picture = job.picture();
        const cv::Mat mask = mask_for(job, picture);
        const DepthInput depth = rgbd_.given() ? rgbd_.read(job, picture) : DepthInput();
        const Found found = job.on_device([&](Queue& queue) {
            const Picture color = upload_picture(queue, picture);
            const Image<std::uint8_t> included = queue.upload(view<std::uint8_t>(mask));
            SuperpixelOptions options = options_;
            options.mask = included;
            const Superpixels result =
                rgbd_.given()
                    ? superpixels(queue, color, upload_depth(queue, depth.map, depth.encoding),
                                  depth.camera, options)
                    : superpixels(queue, color, options);
            return download(queue, result, with_graph_);
        });
        if (format_ == LabelFormat::Png) {
            write_labels_png(job.output("labels.png"), found);
        } else {
            write_picture(job.output("labels.npy"), found.labels);
        }
        region_table(found, rgbd_.given()).write(job.output("superpixels.csv"));
        if (with_graph_) {
            graph_table(found).write(job.output("graph.csv"));
        }
        job.preview([&] { return draw_preview(picture, found); });
    }

    SuperpixelOptions options_;
    Companion mask_;
    RgbdOptions rgbd_;
    LabelFormat format_ = LabelFormat::Png;
    bool with_graph_ = false;
};

const Registration<SuperpixelsCommand>
    kSuperpixels("superpixels",
                 "Small regions that follow edges, from colour or from colour and depth");

} // namespace
} // namespace ocellus::cli
