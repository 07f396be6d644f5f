#include "geometry/page_shape.hpp"
#include "image/rectangles/search.hpp"
#include "image/rectify/rectify.hpp"
#include "primitives/range.hpp"
#include "runtime/operation.hpp"
#include "runtime/option_table.hpp"

#include <ocellus/rectangles.hpp>

namespace ocellus {

namespace {

using namespace detail;

/// Searches with the lens's distortion removed, and puts it back into the corners.
std::vector<Quad> search_through_lens(Queue& queue, const PictureView& picture,
                                      const Intrinsics& camera, const RectangleOptions& options) {
    const PinholePicture ideal = undistort_picture(queue, picture, camera);
    std::vector<Quad> quads = search_quads(queue, ideal.picture, options);
    const auto distort = [&](Float2 point) {
        const auto [x, y] = pixel_ray(ideal.camera, point.x, point.y);
        const auto [u, v] = project(camera, x, y, 1);
        return Float2{static_cast<float>(u), static_cast<float>(v)};
    };
    for (Quad& quad : quads) {
        std::transform(quad.corners.begin(), quad.corners.end(), quad.corners.begin(), distort);
        std::transform(quad.outline.begin(), quad.outline.end(), quad.outline.begin(), distort);
    }
    return quads;
}

/// Starts at the corner from which the first and third sides run most to the right.
void start_at_top_left(Quad& quad) {
    Corners& corners = quad.corners;
    const auto rightward = [&](std::size_t first) {
        const auto at = [&](std::size_t i) { return corners[(first + i) % 4]; };
        const double x = at(1).x - at(0).x + at(2).x - at(3).x;
        const double y = at(1).y - at(0).y + at(2).y - at(3).y;
        return x * std::abs(x) / (x * x + y * y);
    };
    std::size_t best = 0;
    for (std::size_t first = 1; first < 4; ++first) {
        best = rightward(first) > rightward(best) ? first : best;
    }
    std::rotate(corners.begin(), corners.begin() + best, corners.end());
    std::rotate(quad.is_open.begin(), quad.is_open.begin() + best, quad.is_open.end());
    const auto first = std::find_if(quad.outline.begin(), quad.outline.end(), [&](Float2 vertex) {
        return vertex.x == corners[0].x && vertex.y == corners[0].y;
    });
    std::rotate(quad.outline.begin(), first, quad.outline.end());
}

} // namespace

OptionTable option_table(RectangleOptions& options) {
    return {
        OptionInfo("max_count", &options.max_count, "Keep only this many of the best; 0 keeps all")
            .range(0),
        OptionInfo("min_side", &options.min_side,
                   "Shortest side, as a share of the picture's longer")
            .range(0.01, 1),
        OptionInfo("min_confidence", &options.min_confidence,
                   "Lower finds more, and chance alignments too")
            .range(0.25, 1),
    };
}

std::vector<Quad> rectangles(Queue& queue, const PictureView& picture,
                             const RectangleOptions& options) {
    check_options("rectangles", options);
    const auto& camera = options.camera;
    if (camera) {
        validate(*camera);
    }
    if (picture.empty()) {
        return {};
    }
    const Picture pixels = fitted(queue, picture);
    std::vector<Quad> found = camera && is_distorted(*camera)
                                  ? search_through_lens(queue, pixels, *camera, options)
                                  : search_quads(queue, pixels, options);
    std::vector<Quad> quads;
    for (Quad& quad : found) {
        // A corner may lie so far outside the picture that the lens has no ray for it.
        if (is_convex_and_clockwise(corner_rays(quad.corners, camera))) {
            start_at_top_left(quad);
            const PageShape shape(quad, picture.size(), camera);
            const Quad flat = measure_quad(shape.corners(), picture.size(), camera);
            quad.aspect_ratio = flat.aspect_ratio * shape.stretch();
            quad.pose = flat.pose;
            quads.push_back(std::move(quad));
        }
    }
    if (options.max_count > 0) {
        quads.resize(std::min<std::size_t>(quads.size(), options.max_count));
    }
    return quads;
}

} // namespace ocellus
