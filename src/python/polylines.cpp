#include "depth.hpp"
#include "keywords.hpp"

#include <ocellus/polylines.hpp>
#include <ocellus/rectangles.hpp>

namespace ocellus::python {
namespace {

using CornerFields = std::array<std::array<float, 2>, 4>;

// The chains of a picture or of a drawing.
class EdgeSource {
public:
    explicit EdgeSource(Keywords& keywords) {
        keywords.read("drawing", is_drawing_);
        if (is_drawing_) {
            keywords.read("keep_gaps", drawing_.keep_gaps).read("min_length", drawing_.min_length);
        } else {
            keywords.read("bgr", bgr_)
                .read("min_contrast", picture_.min_contrast)
                .read("min_length", picture_.min_length);
        }
    }

    Edges edges_of(Queue& queue, const Memory& image) const {
        return is_drawing_ ? trace_drawing(queue, image.image<std::uint8_t>(), drawing_)
                           : edges(queue, image.picture(bgr_), picture_);
    }

    Polylines polylines_of(Queue& queue, const Memory& image, PolylineOptions options) const {
        options.edges = picture_;
        return is_drawing_ ? polylines(queue, edges_of(queue, image), options)
                           : polylines(queue, image.picture(bgr_), options);
    }

private:
    bool is_drawing_ = false;
    bool bgr_ = false;
    EdgeOptions picture_;
    DrawingOptions drawing_;
};

Arrays find_edges(const Session& session, const Memory& image, const nb::dict& given) {
    Keywords keywords(given);
    const EdgeSource source(keywords);
    keywords.finish();
    return session.run([&](Queue& queue) {
        const Edges found = source.edges_of(queue, image);
        return Arrays{found.points, found.chains, edge_map(queue, found)};
    });
}

Arrays find_polylines(const Session& session, const Memory& image, const nb::dict& given) {
    Keywords keywords(given);
    const EdgeSource source(keywords);
    PolylineOptions options;
    keywords.read("tolerance", options.tolerance).finish();
    const Polylines found =
        session.run([&](Queue& queue) { return source.polylines_of(queue, image, options); });
    return {found.vertices, found.paths};
}

Memory find_segments(const Session& session, const Memory& image, const nb::dict& given) {
    Keywords keywords(given);
    const EdgeSource source(keywords);
    PolylineOptions outlines;
    SegmentOptions options;
    keywords.read("tolerance", outlines.tolerance)
        .read("min_segment", options.min_segment)
        .read("max_gap", options.max_gap)
        .read("max_gap_share", options.max_gap_share)
        .finish();
    return session.run([&](Queue& queue) {
        return segments(queue, source.polylines_of(queue, image, outlines), options);
    });
}

std::optional<Intrinsics> read_camera(Keywords& keywords) {
    nb::object camera = nb::none();
    keywords.read("camera", camera);
    return camera.is_none() ? std::nullopt : std::optional(to_intrinsics(camera));
}

nb::tuple from_quad(const Quad& quad) {
    nb::list corners;
    for (const Float2 corner : quad.corners) {
        corners.append(nb::make_tuple(corner.x, corner.y));
    }
    nb::object pose = nb::none();
    if (quad.pose) {
        pose = nb::make_tuple(quad.pose->rotation, quad.pose->center, quad.pose->error);
    }
    return nb::make_tuple(corners, quad.score, quad.confidence, quad.aspect_ratio, pose);
}

nb::list find_rectangles(const Session& session, const Memory& picture, const nb::dict& given) {
    Keywords keywords(given);
    RectangleOptions options;
    bool bgr = false;
    options.camera = read_camera(keywords);
    keywords.read("bgr", bgr)
        .read("min_side", options.min_side)
        .read("min_confidence", options.min_confidence)
        .read("max_count", options.max_count)
        .finish();
    nb::list quads;
    for (const Quad& quad : session.run(
             [&](Queue& queue) { return rectangles(queue, picture.picture(bgr), options); })) {
        quads.append(from_quad(quad));
    }
    return quads;
}

Memory rectify_corners(const Session& session, const Memory& image, const CornerFields& fields,
                       const nb::dict& given) {
    Keywords keywords(given);
    RectifyOptions options;
    options.camera = read_camera(keywords);
    keywords.read("shape", options.size).finish();
    Corners corners;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        corners[i] = {fields[i][0], fields[i][1]};
    }
    return session.run([&](Queue& queue) {
        const PictureView picture = image.picture();
        return rectify(queue, picture, measure_quad(corners, picture.size(), options.camera),
                       options);
    });
}

} // namespace

void bind_polylines(nb::module_& module) {
    module.def("edges", find_edges);
    module.def("polylines", find_polylines);
    module.def("segments", find_segments);
    module.def("rectangles", find_rectangles);
    module.def("rectify", rectify_corners);
}

} // namespace ocellus::python
