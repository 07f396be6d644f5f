#include "image/blend/patch.h"
#include "image/seams/layer_set.hpp"
#include "runtime/option_table.hpp"

#include <ocellus/blender.hpp>

#include <cmath>

namespace ocellus {
namespace {

using detail::ceil_div;
using detail::items;
using detail::Program;

constexpr const char* kName = "Blender";
/// Each level can shrink a mask's far corner by 2^8, and it must stay a normal float.
constexpr int kMaxLevels = 12;

/// The coarsest band then mixes over about a quarter of the middle layer's shorter side, to either
/// side of a seam.
int default_levels(const std::vector<LayerBox>& boxes) {
    std::vector<int> sides{1};
    for (const LayerBox& box : boxes) {
        sides.push_back(std::max(std::min(box.width, box.height), 1));
    }
    std::sort(sides.begin(), sides.end());
    return std::clamp(std::ilogb(sides[sides.size() / 2]) - 2, 1, kMaxLevels);
}

Size size_of(const Patch& patch) {
    return {patch.width, patch.height};
}

/// The box on the next coarser level that holds all that `fine` spreads into.
Patch halved(const Patch& fine) {
    // The filter's radius, and one more where a level of odd width wraps.
    constexpr int kMargin = 2;
    Patch coarse = fine;
    coarse.level_width = ceil_div(fine.level_width, 2);
    coarse.level_height = ceil_div(fine.level_height, 2);
    coarse.y = std::max(fine.y / 2 - kMargin, 0);
    coarse.height =
        std::min(ceil_div(fine.y + fine.height, 2) + kMargin, coarse.level_height) - coarse.y;
    const int left = fine.x / 2 - kMargin;
    const int right = ceil_div(fine.x + fine.width, 2) + kMargin;
    if (fine.closed != 0) {
        coarse.x = (left + kMargin * coarse.level_width) % coarse.level_width;
        coarse.width = std::min(right - left, coarse.level_width);
    } else {
        coarse.x = std::max(left, 0);
        coarse.width = std::min(right, coarse.level_width) - coarse.x;
    }
    return coarse;
}

/// One level of a layer's pyramid, or without masks of the canvas's.
struct Level {
    Patch patch{};
    Buffer<Float4> colors;
    Buffer<float> masks;
};

Level new_level(Queue& queue, const Patch& patch) {
    const std::size_t pixels = size_of(patch).area();
    return {patch, queue.buffer<Float4>(pixels), queue.buffer<float>(pixels)};
}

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
        detail::require(pictures[i].format().type != ChannelType::Float32, kName,
                        name + " has float channels, not 8 or 16 bits");
        detail::require(!format || *format == pictures[i].format(), kName,
                        name + " differs from the earlier ones in depth or channels");
        format = pictures[i].format();
    }
    return format.value_or(PixelFormat{});
}

bool starts_with_blue(PixelFormat format) {
    return format.order == ChannelOrder::Bgr || format.order == ChannelOrder::Bgra;
}

/// Blending treats the channels alike, so the program reads blue as if it were red.
Program blend_program(Queue& queue, PixelFormat format) {
    if (starts_with_blue(format)) {
        format.order = format.channels() == 3 ? ChannelOrder::Rgb : ChannelOrder::Rgba;
    }
    return {queue, "image/blend/blend.cl", detail::picture_defines(format)};
}

} // namespace

struct Blender::Body {
    detail::LayerSet layers;
    BlendOptions options;
    Seams seams;

    void feather(Queue& queue, const Program& blend, const std::vector<PictureView>& pictures,
                 const Picture& panorama) const {
        const Size canvas = panorama.size();
        const auto sums = detail::zeros<std::array<std::uint32_t, 4>>(queue, canvas.area());
        for (std::size_t i = 0; i < pictures.size(); ++i) {
            blend.launch("add_weighted", items(pictures[i].size()), pictures[i], seams.weights[i],
                         layers.boxes[i], canvas.width, sums);
        }
        blend.launch("write_weighted", items(canvas), sums, canvas, options.seams.weight_total,
                     panorama);
    }

    void multiband(Queue& queue, const Program& blend, const std::vector<PictureView>& pictures,
                   const Picture& panorama) const {
        const Program pyramid(queue, "image/blend/pyramid.cl");
        const Size size = panorama.size();
        std::vector<Level> canvas;
        for (Patch patch = patch_at({0, 0, size.width, size.height});
             static_cast<int>(canvas.size()) <= options.levels; patch = halved(patch)) {
            patch.x = 0;
            canvas.push_back({patch, detail::zeros<Float4>(queue, size_of(patch).area()), {}});
        }
        for (std::size_t i = 0; i < pictures.size(); ++i) {
            if (pictures[i].empty()) {
                continue;
            }
            const LayerBox& box = layers.boxes[i];
            const Level finest = new_level(queue, patch_at({box.x, box.y, box.width, box.height}));
            blend.launch("load_layer", items(pictures[i].size()), pictures[i], seams.weights[i],
                         box, layers.coverage, finest.colors, finest.masks);
            add_bands(queue, pyramid, finest, canvas);
        }
        Level coarse;
        for (auto level = canvas.rbegin(); level != canvas.rend(); ++level) {
            pyramid.launch("collapse", items(size_of(level->patch)), level->patch, coarse.patch,
                           coarse.colors, level->colors);
            coarse = *level;
        }
        blend.launch("write_collapsed", items(size), coarse.colors, size, panorama);
    }

private:
    Patch patch_at(Rect box) const {
        const Size canvas = layers.surface.size();
        const int closed = layers.surface.closed() ? 1 : 0;
        return {box.x, box.y, box.width, box.height, canvas.width, canvas.height, closed};
    }

    static void add_bands(Queue& queue, const Program& pyramid, Level fine,
                          const std::vector<Level>& canvas) {
        for (const Level& sums : canvas) {
            Level coarse;
            if (&sums != &canvas.back()) {
                coarse = new_level(queue, halved(fine.patch));
                pyramid.launch("halve", items(size_of(coarse.patch)), fine.patch, fine.colors,
                               fine.masks, coarse.patch, coarse.colors, coarse.masks);
            }
            pyramid.launch("add_band", items(size_of(fine.patch)), fine.patch, fine.colors,
                           fine.masks, coarse.patch, coarse.colors, sums.colors);
            fine = coarse;
        }
    }
};

OptionTable option_table(BlendOptions& options) {
    const OptionTable own{
        OptionInfo("blend", &options.blend, "feather|multiband",
                   "A weighted mean, or each band of detail mixed at its own scale"),
        OptionInfo("levels", &options.levels, "Multiband: halvings; else by the layers' size")
            .range(1, kMaxLevels)
            .or_zero(),
    };
    return detail::joined({option_table(options.seams), own});
}

Blender::Blender(Queue& queue, const std::vector<PanoramaLayer>& layers, Size canvas,
                 const BlendOptions& options) {
    detail::check_options(kName, options);
    body_ = std::make_unique<Body>(
        Body{{queue, kName, layers, canvas, options.seams.geometry}, options, {}});
    body_->seams = detail::find_seams(queue, kName, body_->layers, options.seams, {});
    if (options.levels == 0) {
        body_->options.levels = default_levels(body_->layers.boxes);
    }
}

Blender::~Blender() = default;
Blender::Blender(Blender&& other) noexcept = default;
Blender& Blender::operator=(Blender&& other) noexcept = default;

const Seams& Blender::seams() const {
    return body_->seams;
}

Picture Blender::blend(Queue& queue, const std::vector<PictureView>& pictures,
                       Picture reuse) const {
    const PixelFormat input = common_format(pictures, body_->layers.boxes);
    const PixelFormat output{input.type,
                             starts_with_blue(input) ? ChannelOrder::Bgra : ChannelOrder::Rgba};
    const Size canvas = body_->layers.surface.size();
    if (reuse.size() != canvas || reuse.format() != output) {
        reuse = Picture();
        reuse = queue.picture(output, canvas);
    }
    if (canvas.empty()) {
        return reuse;
    }
    const Program program = blend_program(queue, input);
    if (body_->options.blend == BlendMethod::Feather) {
        body_->feather(queue, program, pictures, reuse);
    } else {
        body_->multiband(queue, program, pictures, reuse);
    }
    return reuse;
}

} // namespace ocellus
