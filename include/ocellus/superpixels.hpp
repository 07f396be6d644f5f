#pragma once

// Superpixels: small connected regions that follow the edges of a picture, or of a picture with
// depth. docs/methods/superpixels.md describes the method.

#include <ocellus/camera.hpp>
#include <ocellus/depth.hpp>
#include <ocellus/export.hpp>
#include <ocellus/option_table.hpp>
#include <ocellus/queue.hpp>

#include <cstdint>

namespace ocellus {

/// The label of a pixel that belongs to no superpixel.
constexpr std::int32_t kNoSuperpixel = -1;

enum class SuperpixelMetric {
    /// Squared differences of Lab colour and position and, with depth, of log depth and normal.
    Lab,
    /// The distance of normal-adaptive superpixels (NASP), weighted by NaspSigmas. Needs
    /// depth, and superpixels of at most 512 pixels a side.
    Nasp,
};

enum class SuperpixelUpdate {
    /// A centre moves to the mean of its members.
    Mean,
    /// NASP's update: members count by their likeness to that mean in colour and position, and for
    /// depth and normal only if their normal is within 60 degrees of it. Needs the Nasp metric.
    Bilateral,
};

/// Each term of the NASP distance has the weight (its sigma / the sum of the four)^2.
struct NaspSigmas {
    float color = 10;   ///< 8-bit levels.
    float space = 50;   ///< Pixels.
    float depth = 50;   ///< The term is in millimetres.
    float normal = 150; ///< The term is 255^2 (1 - cosine).
};

struct SuperpixelOptions {
    /// The side of the square with a superpixel's mean area: 4 to 32768 pixels.
    int size = 16;
    /// If above 0, about this many superpixels, in place of `size` but within its range. With a
    /// mask, about this many inside it.
    int count = 0;
    /// The difference in lightness (0 to 100) that costs as much as a distance of one `size`.
    /// Higher gives squarer superpixels, lower follows edges more closely. 0.01 to 10000.
    float compactness = 10;
    /// How often the centres move before the last assignment: 0 to 1000.
    int iterations = 5;
    /// Afterwards move border pixels between neighbours: closer to edges, and several times slower.
    bool refine = false;
    /// Pixels where it is 0 get kNoSuperpixel, and their values have no effect. Empty: no mask.
    ImageView<std::uint8_t> mask;

    // With depth only. Differences of colour then count half.

    /// The cost of a difference of 1 in ln z, in the units of `compactness`: 0 to 100000.
    float depth_weight = 500;
    /// The cost of a normal turned by 60 degrees, likewise.
    float normal_weight = 20;
    /// Pixels without depth get kNoSuperpixel; otherwise they are clustered by colour and position.
    bool skip_missing_depth = false;
    SuperpixelMetric metric = SuperpixelMetric::Lab;
    SuperpixelUpdate update = SuperpixelUpdate::Mean;
    /// For the Nasp metric, which ignores `compactness` and the two weights except to refine.
    NaspSigmas sigmas;
};
OCELLUS_API OptionTable option_table(SuperpixelOptions& options);

/// What one superpixel covers.
struct Superpixel {
    std::int32_t pixels; ///< At least 1.
    Float2 center;       ///< The mean pixel position.
    Rgb32f color;        ///< The mean of the pixels' 8-bit sRGB levels, 0 to 255.
    Rect box;            ///< The smallest that holds all its pixels.
};

/// The surface that one superpixel shows, in the camera frame. What cannot be measured is 0.
struct SuperpixelSurface {
    std::int32_t points; ///< How many of its pixels have depth.
    Float3 center;       ///< Their mean, in metres.
    Float3 normal;       ///< The mean normal, of unit length.
    float coherence;     ///< The mean cosine between `normal` and the pixels' normals: 1 is flat.
};

struct Superpixels {
    /// 0 to count() - 1, or kNoSuperpixel. Every label is used, and is one 4-connected region.
    Image<std::int32_t> labels;
    /// One per label.
    Buffer<Superpixel> regions;
    /// One per label if there was depth, else empty.
    Buffer<SuperpixelSurface> surfaces;

    int count() const { return static_cast<int>(regions.size()); }
};

/// Divides a grey or colour picture into superpixels. Alpha is ignored. The labels are the same on
/// every device. An empty picture has none. Waits for the count.
OCELLUS_API Superpixels superpixels(Queue& queue, const PictureView& picture,
                                    const SuperpixelOptions& options = {}, Superpixels reuse = {});

/// The same with a depth map registered to the picture: borders also follow steps and creases.
OCELLUS_API Superpixels superpixels(Queue& queue, const PictureView& picture,
                                    const DepthView& depth, const Intrinsics& camera,
                                    const SuperpixelOptions& options = {}, Superpixels reuse = {});

/// The same with the caller's points (metres, z forward) and unit normals. A point that is not
/// finite, or has z <= 0, is missing; so is a normal that is zero or not finite.
OCELLUS_API Superpixels superpixels(Queue& queue, const PictureView& picture,
                                    const ImageView<Float3>& points,
                                    const ImageView<Float3>& normals,
                                    const SuperpixelOptions& options = {}, Superpixels reuse = {});

/// Which superpixels touch. Those beside label i are neighbors[offsets[i]] up to, but without,
/// neighbors[offsets[i + 1]], in ascending order; so each pair appears twice.
struct SuperpixelGraph {
    Buffer<std::uint32_t> offsets; ///< count() + 1 of them.
    Buffer<std::int32_t> neighbors;
    Buffer<std::int32_t> border_lengths; ///< For each of `neighbors`, the pixel sides shared.
};

/// The graph of a result of superpixels(). Waits for the number of edges.
OCELLUS_API SuperpixelGraph superpixel_graph(Queue& queue, const Superpixels& superpixels,
                                             SuperpixelGraph reuse = {});

} // namespace ocellus
