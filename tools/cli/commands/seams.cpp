#include "cli/command.hpp"
#include "cli/geometry_option.hpp"
#include "cli/layer_files/layer_files.hpp"
#include "cli/panorama_layers.hpp"
#include "cli/pictures.hpp"
#include "cli/preview.hpp"

#include <ocellus/blender.hpp>
#include <ocellus/io/side_files.hpp>
#include <ocellus/opencv.hpp>

#include <opencv2/imgproc.hpp>

namespace ocellus::cli {
namespace {

enum class Format { Png, Tiff };

struct Blended {
    cv::Mat panorama;
    cv::Mat owners;
    /// In 0..255, each of its layer's own size.
    std::vector<cv::Mat> weights;
};

/// Copies `part` into its box of `whole`, going round the right edge.
void paste_around(const cv::Mat& part, Rect box, cv::Mat& whole) {
    if (part.empty()) {
        return;
    }
    const int before_edge = std::min(part.cols, whole.cols - box.x);
    part.colRange(0, before_edge).copyTo(whole({box.x, box.y, before_edge, part.rows}));
    if (before_edge < part.cols) {
        part.colRange(before_edge, part.cols)
            .copyTo(whole({0, box.y, part.cols - before_edge, part.rows}));
    }
}

/// The panorama, tinted by its owners.
cv::Mat draw_seams(const Blended& blended) {
    cv::Mat owners;
    blended.owners.convertTo(owners, CV_32S);
    owners.setTo(-1, blended.owners == kNoOwner);
    cv::Mat canvas = to_display(blended.panorama);
    paint_labels(canvas, owners, 0.15);
    draw_borders(canvas, owners, cv::Scalar::all(255));
    return canvas;
}

class SeamsCommand final : public FileCommand {
    void declare(Options& options) override {
        options.inputs(FileKind::Picture, "The RGBA layers of one panorama");
        geometry_.declare(options);
        options.add("--offsets", offsets_file_, "Each layer's top-left pixel, in rows of file,x,y")
            .shown_as("CSV");
        options.add_table(option_table(options_), {"metric", "spacing", "weight_total"});
        options["--feather"].default_text += ", or 0 with multiband";
        options.choice("--format", format_, {{"png", Format::Png}, {"tiff", Format::Tiff}},
                       "The panorama's; by default floats, which PNG clips, are written as both");
        options.output("weight.png", "the layer's weight; those of a covered pixel add up to 255");
        options.joint_output("owners.png", "each pixel's layer, by its place among the inputs");
        options.joint_output("panorama.png", "the blend");
        options.joint_output("panorama.tiff", "the same with --format tiff, or of float layers");
        options.joint_output("panorama.preview.jpg", "the blend with its seams");
        options.previews_each_input = false;
    }

    void prepare(Run& run) override {
        check_canvas(geometry_.canvas.value_or(Size()));
        layers_.resize(run.files().size());
        file_canvases_.resize(layers_.size());
        headers_.resize(layers_.size());
        if (!offsets_file_.empty()) {
            offsets_ = io::detail::read_offsets(offsets_file_, run.files());
        }
        if (options_.levels != 0 && options_.blend != BlendMethod::Multiband) {
            throw UsageError("--levels needs --blend multiband");
        }
        options_.seams.geometry.metric = geometry_.metric();
        if (options_.blend == BlendMethod::Multiband && !is_given("--feather")) {
            options_.seams.feather = 0;
        }
    }

    void process(Job& job) override {
        HostLayer layer = read_layer(job.file(), geometry_.closed());
        if (const std::optional<Placement> tags = read_placement(job.file())) {
            layer.offset = {tags->origin.x, tags->origin.y};
            file_canvases_[job.index()] = tags->canvas;
        }
        if (!offsets_.empty()) {
            layer.offset = offsets_[job.index()];
        }
        if (const std::vector<LayerFile> pages = list_layers(job.file()); !pages.empty()) {
            headers_[job.index()] = pages.front();
        }
        layers_[job.index()] = std::move(layer);
    }

    void finish(Run& run) override {
        const Size canvas = place_on_canvas(layers_, file_canvases_, geometry_);
        if (geometry_.sphere && std::abs(canvas.width - 2 * canvas.height) > 2) {
            note("the canvas is not twice as wide as it is high, but is taken to be 360 by 180 "
                 "degrees; if the layers are a crop, give --canvas");
        }
        const Blended blended = run.on_device([&](Queue& queue) { return blend(queue, canvas); });
        note_idle_layers(blended.owners);

        const std::vector<std::function<void()>> joint_outputs{
            [&] { write_blend(run, blended.panorama); },
            [&] { write_picture(run.output("owners.png"), blended.owners); },
            [&] {
                if (run.wants_preview()) {
                    write_preview(run.output("panorama.preview.jpg"), draw_seams(blended));
                }
            }};
        run.in_parallel(joint_outputs.size() + layers_.size(), [&](std::size_t task) {
            if (task < joint_outputs.size()) {
                joint_outputs[task]();
            } else {
                write_weight(run, blended, task - joint_outputs.size());
            }
        });
    }

    Blended blend(Queue& queue, Size canvas) {
        bool deep = false;
        std::vector<Picture> pictures;
        std::vector<PanoramaLayer> placed;
        for (const HostLayer& layer : layers_) {
            pictures.push_back(
                layer.pixels.empty()
                    ? Picture()
                    : queue.upload(layer.format, layer.pixels.data(), layer.box.size()));
            placed.push_back({pictures.back(), layer.box.x, layer.box.y});
            deep |= pictures.back().format().type != ChannelType::Uint8;
        }
        // Weights of 8 bits would show as bands in a deeper panorama, which gets finer ones.
        options_.seams.weight_total = deep ? UINT16_MAX : UINT8_MAX;
        const Blender blender(queue, placed, canvas, options_);
        options_.seams.weight_total = UINT8_MAX;
        const Seams seams =
            (deep ? Blender(queue, placed, canvas, options_).seams() : blender.seams());

        Blended blended{to_mat(queue, blender.blend(queue, {pictures.begin(), pictures.end()})),
                        to_mat(queue, seams.owners),
                        {}};
        for (const auto& weights : seams.weights) {
            to_mat(queue, weights).convertTo(blended.weights.emplace_back(), CV_8U);
        }
        return blended;
    }

    void write_blend(const Run& run, const cv::Mat& bgra) const {
        cv::Mat rgba;
        cv::cvtColor(bgra, rgba, cv::COLOR_BGRA2RGBA);
        PanoramaFile how;
        how.tags = common_tags(headers_, false);
        how.compression = Compression::Lzw;
        if (format_ == Format::Tiff || (rgba.depth() == CV_32F && !is_given("--format"))) {
            write_panorama(run.output("panorama.tiff"), rgba, how);
        }
        if (format_ == Format::Png) {
            write_panorama(run.output("panorama.png"), rgba, how);
        }
    }

    void note_idle_layers(const cv::Mat& owners) const {
        std::vector<bool> owns(std::size_t{kNoOwner} + 1);
        for (const std::uint16_t owner : cv::Mat_<std::uint16_t>(owners)) {
            owns[owner] = true;
        }
        for (std::size_t i = 0; i < layers_.size(); ++i) {
            if (!layers_[i].name.empty() && !owns[i]) {
                note(layers_[i].name + " owns nothing: it " +
                     (layers_[i].pixels.empty() ? "is transparent" : "lies inside other layers"));
            }
        }
    }

    void write_weight(const Run& run, const Blended& blended, std::size_t index) const {
        if (!layers_[index].name.empty()) {
            cv::Mat weight = cv::Mat::zeros(blended.owners.size(), CV_8U);
            paste_around(blended.weights[index], layers_[index].box, weight);
            write_picture(run.output(index, "weight.png"), weight);
        }
    }

    GeometryOption geometry_;
    std::filesystem::path offsets_file_;
    BlendOptions options_;
    Format format_ = Format::Png;
    std::vector<std::array<int, 2>> offsets_;
    std::vector<HostLayer> layers_; ///< By input. One that could not be read has no name.
    std::vector<std::optional<cv::Size>> file_canvases_;
    std::vector<LayerFile> headers_;
};

const Registration<SeamsCommand> kSeams("seams", "Seams, weights and the blend of a panorama");

} // namespace
} // namespace ocellus::cli
