// Rectangles seen in perspective: documents, cards, screens, signs.
//
//     const auto found = ocellus::rectangles(queue, picture);
//     if (!found.empty()) {
//         const ocellus::Picture page = ocellus::rectify(queue, picture, found.front());
//     }
#pragma once

#include <ocellus/camera.hpp>
#include <ocellus/option_table.hpp>
#include <ocellus/queue.hpp>

#include <array>
#include <optional>
#include <vector>

namespace ocellus {

/// Four corners in pixels, clockwise as the picture is shown, from the top left.
using Corners = std::array<Float2, 4>;

/// Where a rectangle lies in the camera's frame. One picture does not tell size, so the unit of
/// length is the rectangle's width: the side from its first corner to its second.
struct QuadPose {
    /// Row by row. Its columns point along the width, down the height and into the face.
    std::array<double, 9> rotation{};
    std::array<double, 3> center{};
    /// Root mean square distance from the corners to those of the posed rectangle, in pixels.
    /// Large for a shape that is no rectangle, or for a wrong focal length.
    double error = 0;
};

/// The picture of a rectangle.
struct Quad {
    /// Where the sides meet, so a corner may be rounded off, hidden or outside the picture.
    Corners corners{};
    /// From 0 to 1. How likely it is the main document: sure, large, light and central.
    float score = 0;
    /// From 0 to 1. The share of the outline that runs along an edge, less the signs of chance
    /// and of being only a part. Above 0.9, it is very likely whole.
    float confidence = 0;
    /// True width over height. Without a camera it rests on a focal length guessed from the
    /// corners.
    double aspect_ratio = 1;
    /// Present when the camera is known.
    std::optional<QuadPose> pose;
    /// The closed polyline along its edge, clockwise from the first corner. The corners are among
    /// its vertices, and a flat rectangle has no others.
    std::vector<Float2> outline{};
    /// Whether the top, right, bottom and left side is the picture's border, which cuts the page
    /// off.
    std::array<bool, 4> is_open{};
};

struct RectangleOptions {
    /// The shortest side, as a share of the picture's longer side: 0.01 to 1. Sides of fewer than
    /// 12 pixels are never found.
    float min_side = 0.04F;
    /// The least Quad::confidence: 0.25 to 1. Lower finds more, and chance alignments too.
    float min_confidence = 0.6F;
    /// Gives the pose and the true aspect ratio, and straightens the sides that a lens has bent.
    std::optional<Intrinsics> camera;
    /// Only this many of the best are returned; 0 returns all.
    int max_count = 0;
};
OCELLUS_API OptionTable option_table(RectangleOptions& options);

/// Finds the rectangles in a picture, nested ones too, in order of falling score. The result is the
/// same on every device, and empty if there is none. Waits.
OCELLUS_API std::vector<Quad> rectangles(Queue& queue, const PictureView& picture,
                                         const RectangleOptions& options = {});

/// The aspect ratio and, with a camera, the pose of corners that the caller found or corrected in a
/// picture of `size`. Throws InvalidArgument unless they are convex and clockwise.
OCELLUS_API Quad measure_quad(const Corners& corners, Size size,
                              const std::optional<Intrinsics>& camera = {});

struct RectifyOptions {
    /// Of the result. Empty chooses the quad's aspect ratio, at the resolution of its longest
    /// sides.
    Size size;
    /// Its lens distortion is removed.
    std::optional<Intrinsics> camera;
};
OCELLUS_API OptionTable option_table(RectifyOptions& options);

/// The rectangle as seen from the front, in the picture's format; the quad's corners become the
/// result's outer corners. Sides that the outline bends become straight, and a lone open side is
/// turned outward until the angles are right. Corners that were moved off the outline count alone.
/// Interpolates linearly, and averages where it shrinks. What lies outside the picture repeats the
/// border. Does not wait.
OCELLUS_API Picture rectify(Queue& queue, const PictureView& picture, const Quad& quad,
                            const RectifyOptions& options = {}, Picture reuse = {});

} // namespace ocellus
