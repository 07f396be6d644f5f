#pragma once

#include "image/blend/patch.h"
#include "image/seams/seams.hpp"

namespace ocellus::detail {

/// Each level can shrink a mask's far corner by 2^8, and it must stay a normal float.
constexpr int kMaxLevels = 12;

/// How often the picture is halved, unless the user says.
int default_levels(const std::vector<Rect>& layers);

/// BGRA if the pictures start with blue, else RGBA, and of their depth.
PixelFormat panorama_format(PixelFormat pictures);

// Blending treats the channels alike, so its programs read blue as if it were red.
Defines blend_defines(PixelFormat format, Defines others = {});
Float4 in_stored_order(Rgb32f gain, PixelFormat format);

/// One multiband blend, which takes its layers one at a time and keeps none.
class Multiband {
public:
    /// `hard_levels` are the finest levels, on which each pixel has only its owner's band and which
    /// therefore need no sums. There may be 0, or with hard seams 1 or 2, but at most `levels`.
    Multiband(Queue& queue, const Surface& surface, PixelFormat format, int levels, int hard_levels,
              const PictureView& panorama);

    void add(const PictureView& picture, Rgb32f gain, const LayerBox& box,
             const Buffer<std::uint32_t>& coverage, const ImageView<std::uint16_t>& weights) const;

    /// Writes the panorama, once all layers are added.
    void collapse(const ImageView<std::uint16_t>& owners) const;

private:
    /// One level of a layer's pyramid, or without masks of the canvas's.
    struct Level {
        Patch patch{};
        Buffer<Float4> colors;
        Buffer<float> masks;
    };

    Level coarser_level(const Patch& fine) const;
    void add_bands(Level fine, std::size_t level) const;
    Level halve(const Level& fine) const;
    void write_rows(const Patch& rows, const Level& coarse,
                    const ImageView<std::uint16_t>& owners) const;
    Range runs(const Patch& patch) const;

    Queue& queue_;
    PixelFormat format_;
    std::size_t hard_levels_;
    PictureView panorama_;
    Program finest_;
    Program pyramid_;
    /// From the finest on. The hard ones have no colours.
    std::vector<Level> sums_;
};

} // namespace ocellus::detail
