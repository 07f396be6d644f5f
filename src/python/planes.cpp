#include "depth.hpp"
#include "keywords.hpp"

#include <ocellus/planes.hpp>

namespace ocellus::python {
namespace {

std::pair<Arrays, float> find_planes(const Session& session, const std::optional<Memory>& picture,
                                     const DepthInput& depth, const nb::dict& keywords) {
    PlaneOptions options;
    bool bgr = false;
    Keywords(keywords).read("bgr", bgr).read(option_table(options)).finish();
    const Planes found = session.run([&](Queue& queue) {
        return picture ? planes(queue, picture->picture(bgr), depth.view(), depth.camera, options)
                       : planes(queue, depth.view(), depth.camera, options);
    });
    return {{found.labels, found.planes, found.depth, found.normals}, found.depth_noise};
}

Memory smooth_depth(const Session& session, const Memory& picture, const DepthInput& depth,
                    const nb::dict& keywords) {
    const auto options = read_options<DepthFilterOptions>(keywords);
    return session.run([&](Queue& queue) {
        return filter_depth(queue, picture.picture(), depth.view(), depth.camera, options);
    });
}

} // namespace

const Binding kPlanesCalls([](nb::module_& module) {
    publish_options<PlaneOptions>(module, "PlaneOptions");
    publish_options<DepthFilterOptions>(module, "DepthFilterOptions");
    module.def("planes", find_planes, nb::arg(), nb::arg().none(), nb::arg(), nb::arg());
    module.def("filter_depth", smooth_depth);
});

} // namespace ocellus::python
