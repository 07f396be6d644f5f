// Blends a panorama whose layers need not fit in memory together, as enblend does.
#pragma once

#include <ocellus/seams.hpp>

#include <functional>

namespace ocellus {

struct StitchOptions {
    DistanceGeometry geometry;
    DistanceMethod method = DistanceMethod::Content;
    /// Evens out exposure and white balance by the overlaps, before the seams are found.
    bool gain = false;
    /// The picture is halved as often as BlendOptions::levels chooses by itself, but at most this
    /// many times. A negative number takes that many halvings away. One always remains.
    int levels = 0;
    /// Seams and gains are found on copies of the layers, which are halved until together they
    /// have at most this many pixels, or a quarter of the canvas's if that is more.
    int seam_pixels = 1 << 22;
};
OCELLUS_API OptionTable option_table(StitchOptions& options);

/// Gives the picture of the layer with that number, on the queue that stitch runs on. Its memory
/// must not be used again while stitch holds the picture.
using LayerLoader = std::function<Picture(std::size_t)>;

struct Stitched {
    /// Of the pictures' format. It is opaque where a layer covers, and zero elsewhere.
    Picture panorama;
    /// For each pixel, a layer that covers it, or kNoOwner.
    Image<std::uint16_t> owners;
    /// What each layer's channels were multiplied by.
    std::vector<Rgb32f> gains;
};

/// A multiband blend along hard seams. `boxes` are the layers' places and sizes, under the rules of
/// PanoramaLayer. Their pictures share one format, RGBA or BGRA of any depth. `load` is called for
/// each layer that has pixels: once if the copies need no halving, and else up to twice, with only
/// one picture held at a time. It then also trims the queue's pool. Waits if it finds gains.
OCELLUS_API Stitched stitch(Queue& queue, const std::vector<Rect>& boxes, const LayerLoader& load,
                            Size canvas, const StitchOptions& options = {});

} // namespace ocellus
