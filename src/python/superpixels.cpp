#include "depth.hpp"
#include "keywords.hpp"

#include <ocellus/planes.hpp>
#include <ocellus/superpixels.hpp>

namespace ocellus::python {
namespace {

struct Request {
    SuperpixelOptions options;
    bool bgr = false;
    bool graph = false;
    std::optional<Memory> mask;
    std::optional<DepthInput> depth;
    std::optional<Memory> points;
    std::optional<Memory> normals;
};

Request read_request(const nb::dict& keywords) {
    Request request;
    SuperpixelOptions& options = request.options;
    std::optional<std::array<float, 4>> sigmas;
    Keywords(keywords)
        .read("bgr", request.bgr)
        .read("graph", request.graph)
        .read("mask", request.mask)
        .read("depth", request.depth)
        .read("points", request.points)
        .read("normals", request.normals)
        .read("size", options.size)
        .read("count", options.count)
        .read("compactness", options.compactness)
        .read("iterations", options.iterations)
        .read("refine", options.refine)
        .read("depth_weight", options.depth_weight)
        .read("normal_weight", options.normal_weight)
        .read("skip_missing_depth", options.skip_missing_depth)
        .choose("metric", options.metric,
                {{"lab", SuperpixelMetric::Lab}, {"nasp", SuperpixelMetric::Nasp}})
        .choose("update", options.update,
                {{"mean", SuperpixelUpdate::Mean}, {"bilateral", SuperpixelUpdate::Bilateral}})
        .read("sigmas", sigmas)
        .finish();
    if (sigmas) {
        const auto [color, space, depth, normal] = *sigmas;
        options.sigmas = {color, space, depth, normal};
    }
    if (request.mask) {
        options.mask = request.mask->image<std::uint8_t>();
    }
    return request;
}

Superpixels cluster(Queue& queue, const PictureView& picture, const Request& request) {
    if (request.depth) {
        return superpixels(queue, picture, request.depth->view(), request.depth->camera,
                           request.options);
    }
    if (request.points && request.normals) {
        return superpixels(queue, picture, request.points->image<Float3>(),
                           request.normals->image<Float3>(), request.options);
    }
    return superpixels(queue, picture, request.options);
}

Arrays find_superpixels(const Session& session, const Memory& picture, const nb::dict& keywords) {
    const Request request = read_request(keywords);
    return session.run([&](Queue& queue) {
        const Superpixels found = cluster(queue, picture.picture(request.bgr), request);
        Arrays arrays{found.labels, found.regions, found.surfaces};
        if (request.graph) {
            const SuperpixelGraph graph = superpixel_graph(queue, found);
            arrays.insert(arrays.end(), {graph.offsets, graph.neighbors, graph.border_lengths});
        }
        return arrays;
    });
}

std::pair<Arrays, float> find_planes(const Session& session, const Memory& picture,
                                     const DepthInput& depth, const nb::dict& keywords) {
    PlaneOptions options;
    bool bgr = false;
    Keywords(keywords)
        .read("bgr", bgr)
        .read("depth_noise", options.depth_noise)
        .read("merge_tolerance", options.merge_tolerance)
        .read("snap_tolerance", options.snap_tolerance)
        .read("max_bend", options.max_bend)
        .read("min_share", options.min_share)
        .read("smooth", options.smooth)
        .finish();
    const Planes found = session.run([&](Queue& queue) {
        return planes(queue, picture.picture(bgr), depth.view(), depth.camera, options);
    });
    return {{found.labels, found.planes, found.depth, found.normals}, found.depth_noise};
}

Memory smooth_depth(const Session& session, const Memory& picture, const DepthInput& depth,
                    const nb::dict& keywords) {
    DepthFilterOptions options;
    Keywords(keywords)
        .read("radius", options.radius)
        .read("space_sigma", options.space_sigma)
        .read("color_sigma", options.color_sigma)
        .read("depth_noise", options.depth_noise)
        .read("fill_holes", options.fill_holes)
        .finish();
    return session.run([&](Queue& queue) {
        return filter_depth(queue, picture.picture(), depth.view(), depth.camera, options);
    });
}

} // namespace

void bind_superpixels(nb::module_& module) {
    module.def("superpixels", find_superpixels);
    module.def("planes", find_planes);
    module.def("filter_depth", smooth_depth);
}

} // namespace ocellus::python
