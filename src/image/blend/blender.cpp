#include "image/blend/gain.hpp"
#include "image/blend/multiband.hpp"
#include "primitives/pictures.hpp"
#include "runtime/option_table.hpp"

#include <ocellus/blender.hpp>

namespace ocellus {
namespace {

using detail::items;

constexpr const char* kName = "Blender";

/// The format that all the pictures share.
PixelFormat common_format(const std::vector<PictureView>& pictures,
                          const std::vector<LayerBox>& boxes) {
    if (pictures.size() != boxes.size()) {
        detail::refuse(kName, "got " + std::to_string(pictures.size()) + " pictures for " +
                                  std::to_string(boxes.size()) + " layers");
    }
    std::optional<PixelFormat> format;
    for (std::size_t i = 0; i < pictures.size(); ++i) {
        const std::string name = "picture " + std::to_string(i);
        detail::require_same_size(kName, name, pictures[i].size(), "its layer",
                                  {boxes[i].width, boxes[i].height});
        if (pictures[i].empty()) {
            continue;
        }
        detail::require(!format || *format == pictures[i].format(), kName,
                        name + " differs from the earlier ones in depth or channels");
        format = pictures[i].format();
    }
    return format.value_or(PixelFormat{});
}

} // namespace

struct Blender::Body {
    detail::LayerSet layers;
    BlendOptions options;
    std::vector<Rgb32f> gains;
    Seams seams;

    void feather(Queue& queue, PixelFormat format, const std::vector<PictureView>& pictures,
                 const Picture& panorama) const {
        const detail::Program program(queue, "image/blend/feather.cl",
                                      detail::blend_defines(format));
        const Size canvas = panorama.size();
        const int total = options.seams.weight_total;
        const auto sums = detail::zeros<std::array<std::uint32_t, 4>>(queue, canvas.area());
        for (std::size_t i = 0; i < pictures.size(); ++i) {
            program.launch("add_weighted", items(pictures[i].size()), pictures[i],
                           detail::in_stored_order(gains[i], format), seams.weights[i], total,
                           layers.boxes[i], canvas.width, sums);
        }
        program.launch("write_weighted", items(canvas), sums, canvas, total, panorama);
    }

    void multiband(Queue& queue, PixelFormat format, const std::vector<PictureView>& pictures,
                   const Picture& panorama) const {
        const detail::Multiband bands(queue, layers.surface, format, options.levels,
                                      options.seams.feather == 0 ? 1 : 0, panorama);
        for (std::size_t i = 0; i < pictures.size(); ++i) {
            bands.add(pictures[i], gains[i], layers.boxes[i], layers.coverage, seams.weights[i]);
        }
        bands.collapse(seams.owners);
    }
};

OptionTable option_table(BlendOptions& options) {
    const OptionTable own{
        OptionInfo("blend", &options.blend, "feather|multiband",
                   "A weighted mean, or each band of detail mixed at its own scale"),
        OptionInfo("levels", &options.levels, "Multiband: halvings; else by the layers' size")
            .range(1, detail::kMaxLevels)
            .or_zero(),
        detail::gain_option(options.gain),
    };
    return detail::joined({option_table(options.seams), own});
}

Blender::Blender(Queue& queue, const std::vector<PanoramaLayer>& layers, Size canvas,
                 const BlendOptions& options) {
    detail::check_options(kName, options);
    body_ = std::make_unique<Body>(Body{{queue, kName, layers, canvas, options.seams.geometry},
                                        options,
                                        detail::unit_gains(layers.size()),
                                        {}});
    if (options.gain) {
        body_->gains = detail::find_gains(queue, body_->layers, layers);
    }
    body_->seams =
        detail::find_seams(queue, kName, body_->layers, {layers, body_->gains}, options.seams, {});
    if (options.levels == 0) {
        std::vector<Rect> boxes;
        for (const LayerBox& box : body_->layers.boxes) {
            boxes.push_back(detail::rect_of(box));
        }
        body_->options.levels = detail::default_levels(boxes);
    }
}

Blender::~Blender() = default;
Blender::Blender(Blender&& other) noexcept = default;
Blender& Blender::operator=(Blender&& other) noexcept = default;

const Seams& Blender::seams() const {
    return body_->seams;
}

const std::vector<Rgb32f>& Blender::gains() const {
    return body_->gains;
}

Picture Blender::blend(Queue& queue, const std::vector<PictureView>& pictures,
                       Picture reuse) const {
    const PixelFormat input = common_format(pictures, body_->layers.boxes);
    const Size canvas = body_->layers.surface.size();
    detail::reuse_or_allocate(queue, reuse, detail::panorama_format(input), canvas);
    if (canvas.empty()) {
        return reuse;
    }
    if (body_->options.blend == BlendMethod::Feather) {
        body_->feather(queue, input, pictures, reuse);
    } else {
        body_->multiband(queue, input, pictures, reuse);
    }
    return reuse;
}

} // namespace ocellus
