#include "cli/command.hpp"
#include "cli/commands/superpixels/volumes.hpp"
#include "cli/pictures.hpp"
#include "cli/preview.hpp"
#include "cli/rgbd_options.hpp"

#include <ocellus/superpixels.hpp>

namespace ocellus::cli {
namespace {

constexpr std::array kOnlyForColor{"--refine", "--graph",  "--depth",
                                   "--metric", "--update", "--sigmas"};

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
    return canvas;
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
        options.inputs(FileKind::PictureOrVideo, "Pictures, videos or volumes");
        options.further_input_kind = FileKind::Nifti;
        options.add_table(option_table(options_));
        options.add_table(option_table(data_options_), {"spacing", "range"},
                          "in volumes and bands");
        volumes_.declare(options);
        Option& channels =
            options.choice("--channels", all_channels_, {{"color", false}, {"all", true}},
                           "With all, every band is data, and none is a colour");
        channels.assign = [this, &options, choose = channels.assign](const std::string& text) {
            choose(text);
            options.further_input_kind = all_channels_ ? FileKind::Volume : FileKind::Nifti;
        };
        mask_.declare(options, "--mask", FileKind::Mask, "Leave out pixels where this is 0");
        rgbd_.declare(options);
        options["--count"].excludes("--size");
        for (const char* flag : {"--depth-weight", "--normal-weight", "--skip-missing-depth"}) {
            options[flag].needs("--depth");
        }
        options.choice("--format", format_, {{"png", LabelFormat::Png}, {"npy", LabelFormat::Npy}},
                       "Of the labels; else png if that holds them");
        options.add("--graph", with_graph_, "Also write which superpixels touch");

        options.output("labels.png", "16-bit labels from 0; 65535 is none",
                       [this] { return !writes_npy(); });
        options.output("labels.npy", "with --format npy, and of volumes: int32 labels; -1 is none",
                       [this] { return writes_npy(); });
        options.output("superpixels.csv", "size, centre, colour and box; with depth, the surface");
        options.output("graph.csv", "with --graph: each pair that touches",
                       [this] { return with_graph_; });
    }

    bool writes_npy() const { return format_ == LabelFormat::Npy || volumes_.is_on(); }

    void refuse_color_options() const {
        for (const char* flag : kOnlyForColor) {
            if (is_given(flag)) {
                throw UsageError(std::string(flag) +
                                 " goes with neither a volume nor --channels all");
            }
        }
    }

    void prepare(Run& run) override {
        volumes_.prepare(run);
        if (volumes_.is_on() || all_channels_) {
            refuse_color_options();
        } else if (is_given("--spacing")) {
            throw UsageError("--spacing needs --volume or --channels all");
        }
        if (volumes_.is_on() && format_ == LabelFormat::Png) {
            throw UsageError("--format png cannot hold the labels of a volume");
        }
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
        if (volumes_.takes(job) || all_channels_) {
            refuse_color_options();
            divide_volume(
                job, volumes_,
                {data_options_, all_channels_, mask_.given() ? mask_.file_for(job) : "", format_});
        } else {
            divide_picture(job);
        }
    }

    void divide_picture(Job& job) const {
        if (!job.frame_number()) {
            check_is_picture(job.file(), "--volume and --channels all");
        }
        cv::Mat picture = job.picture();
        const DepthInput depth = rgbd_.given() ? rgbd_.read(job, picture) : DepthInput();
        const cv::Mat mask = mask_for(job, picture);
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
        write_labels(job, found.labels, found.regions.size(), format_);
        region_table(found, rgbd_.given()).write(job.output("superpixels.csv"));
        if (with_graph_) {
            graph_table(found).write(job.output("graph.csv"));
        }
        job.preview([&] { return draw_preview(picture, found); });
    }

    SuperpixelOptions options_;
    Companion mask_;
    RgbdOptions rgbd_;
    SupervoxelOptions data_options_;
    VolumeOptions volumes_;
    bool all_channels_ = false;
    std::optional<LabelFormat> format_;
    bool with_graph_ = false;
};

const Registration<SuperpixelsCommand>
    kSuperpixels("superpixels",
                 "Small regions that follow edges, in pictures, with depth, or in volumes");

} // namespace
} // namespace ocellus::cli
