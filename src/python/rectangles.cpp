#include "depth.hpp"
#include "keywords.hpp"

#include <ocellus/rectangles.hpp>

namespace ocellus::python {
namespace {

using CornerFields = std::array<std::array<float, 2>, 4>;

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
    keywords.read("bgr", bgr).read(option_table(options)).finish();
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
    keywords.read(option_table(options)).finish();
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

const Binding kRectanglesCalls([](nb::module_& module) {
    publish_options<RectangleOptions>(module, "RectangleOptions");
    publish_options<RectifyOptions>(module, "RectifyOptions");
    module.def("rectangles", find_rectangles);
    module.def("rectify", rectify_corners);
});

} // namespace ocellus::python
