#include "depth.hpp"
#include "keywords.hpp"

#include <ocellus/batch.hpp>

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
    Keywords(keywords)
        .read("bgr", request.bgr)
        .read("graph", request.graph)
        .read("mask", request.mask)
        .read("depth", request.depth)
        .read("points", request.points)
        .read("normals", request.normals)
        .read(option_table(options))
        .finish();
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

/// The labels, the regions and each graph's three arrays; and the counts.
std::pair<Arrays, std::vector<int>> find_in_batch(const Session& session, const Arrays& pictures,
                                                  const Arrays& masks, const nb::dict& keywords) {
    const Request request = read_request(keywords);
    return session.run([&](Queue& queue) {
        const SuperpixelBatch found = batch_superpixels(queue, pictures_of(pictures, request.bgr),
                                                        request.options, masks_of(masks));
        Arrays arrays{found.labels, found.regions};
        for (int i = 0; request.graph && i < found.labels.size().depth; ++i) {
            const SuperpixelGraph graph = superpixel_graph(queue, found.picture(queue, i));
            arrays.insert(arrays.end(), {graph.offsets, graph.neighbors, graph.border_lengths});
        }
        return std::pair(arrays, found.counts);
    });
}

} // namespace

const Binding kSuperpixelsCalls([](nb::module_& module) {
    publish_options<SuperpixelOptions>(module, "SuperpixelOptions");
    module.def("superpixels", find_superpixels);
    module.def("batch_superpixels", find_in_batch);
});

} // namespace ocellus::python
