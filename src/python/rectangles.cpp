#include "depth.hpp"
#include "keywords.hpp"

#include <ocellus/rectangles.hpp>

#include <nanobind/stl/optional.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

namespace ocellus::python {
namespace {

using CornerFields = std::array<std::array<float, 2>, 4>;
/// The outline, which sides are open, and the aspect ratio.
using ShapeFields = std::tuple<std::vector<std::array<float, 2>>, std::array<bool, 4>, double>;

std::optional<Intrinsics> read_camera(Keywords& keywords) {
    nb::object camera = nb::none();
    keywords.read("camera", camera);
    return camera.is_none() ? std::nullopt : std::optional(to_intrinsics(camera));
}

template <class Points> nb::list from_points(const Points& points) {
    nb::list pairs;
    for (const Float2 point : points) {
        pairs.append(nb::make_tuple(point.x, point.y));
    }
    return pairs;
}

nb::tuple from_quad(const Quad& quad) {
    nb::object pose = nb::none();
    if (quad.pose) {
        pose = nb::make_tuple(quad.pose->rotation, quad.pose->center, quad.pose->error);
    }
    return nb::make_tuple(from_points(quad.corners), quad.score, quad.confidence, quad.aspect_ratio,
                          pose, from_points(quad.outline), quad.is_open);
}

nb::list find_rectangles(const Session& session, const Memory& picture, const nb::dict& given) {
    Keywords keywords(given);
    RectangleOptions options;
    bool bgr = false;
    options.camera = read_camera(keywords);
    keywords.read("bgr", bgr).read(option_table(options)).finish();
    nb::list quads;
    for (const Quad& quad : session.run(
             [&](Queue& queue) { return rectangles(queue, picture.picture(bgr), options); })) {
        quads.append(from_quad(quad));
    }
    return quads;
}

Memory rectify_corners(const Session& session, const Memory& image, const CornerFields& fields,
                       const std::optional<ShapeFields>& shape, const nb::dict& given) {
    Keywords keywords(given);
    RectifyOptions options;
    options.camera = read_camera(keywords);
    keywords.read(option_table(options)).finish();
    Corners corners;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        corners[i] = {fields[i][0], fields[i][1]};
    }
    return session.run([&](Queue& queue) {
        const PictureView picture = image.picture();
        Quad quad = measure_quad(corners, picture.size(), options.camera);
        if (shape) {
            for (const auto& [x, y] : std::get<0>(*shape)) {
                quad.outline.push_back({x, y});
            }
            std::tie(std::ignore, quad.is_open, quad.aspect_ratio) = *shape;
        }
        return rectify(queue, picture, quad, options);
    });
}

} // namespace

const Binding kRectanglesCalls([](nb::module_& module) {
    publish_options<RectangleOptions>(module, "RectangleOptions");
    publish_options<RectifyOptions>(module, "RectifyOptions");
    module.def("rectangles", find_rectangles);
    module.def("rectify", rectify_corners, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
               nb::arg());
});

} // namespace ocellus::python
