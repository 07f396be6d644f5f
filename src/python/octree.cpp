#include "keywords.hpp"

#include <ocellus/octree.hpp>

#include <nanobind/ndarray.h>

namespace ocellus::python {
namespace {

using Doubles = nb::ndarray<const double, nb::shape<-1, 3>, nb::c_contig, nb::device::cpu>;

class Tree {
public:
    Tree(const Session& session, const Memory& points) : session_(session) {
        tree_ = session.run(
            [&](Queue& queue) { return share(Octree(queue, points.buffer<Float3>())); });
    }

    Tree(const Session& session, const Doubles& points) : session_(session) {
        const HostPoints host(points.data(), points.shape(0));
        tree_ = session.run([&](Queue& queue) { return share(Octree(queue, host)); });
    }

    std::array<double, 3> origin() const { return tree_->origin(); }

    Memory upload(const Doubles& queries) const {
        const HostPoints host(queries.data(), queries.shape(0));
        return session_.run([&](Queue& queue) { return tree_->upload(queue, host); });
    }

    Arrays nearest(const Memory& queries, const nb::dict& keywords) const {
        NearestOptions options;
        Keywords(keywords)
            .read("k", options.k)
            .read("max_distance", options.max_distance)
            .read("epsilon", options.epsilon)
            .read("approximate", options.approximate)
            .read("squared", options.squared)
            .finish();
        const Neighbors found = session_.run([&](Queue& queue) {
            return k_nearest(queue, *tree_, queries.buffer<Float3>(), options);
        });
        return {found.indices, found.distances};
    }

    Arrays within(const Memory& queries, const nb::dict& keywords) const {
        RadiusOptions options;
        std::optional<Memory> radii;
        bool count_only = false;
        Keywords(keywords)
            .read("radius", options.radius)
            .read("radii", radii)
            .read("max_neighbors", options.max_neighbors)
            .read("squared", options.squared)
            .read("count_only", count_only)
            .finish();
        if (radii) {
            options.radii = radii->buffer<float>();
        }
        return session_.run([&](Queue& queue) -> Arrays {
            if (count_only) {
                return {radius_count(queue, *tree_, queries.buffer<Float3>(), options)};
            }
            const RadiusNeighbors found =
                radius_search(queue, *tree_, queries.buffer<Float3>(), options);
            return {found.offsets, found.indices, found.distances, found.counts};
        });
    }

    Arrays normals(const nb::dict& keywords) const {
        CloudNormalOptions options;
        Keywords(keywords)
            .read("k", options.k)
            .read("radius", options.radius)
            .read("viewpoint", options.viewpoint)
            .finish();
        const CloudNormals found =
            session_.run([&](Queue& queue) { return cloud_normals(queue, *tree_, options); });
        return {found.normals, found.curvature};
    }

private:
    Session session_;
    std::shared_ptr<Octree> tree_;
};

} // namespace

void bind_octree(nb::module_& module) {
    nb::class_<Tree>(module, "Octree")
        .def(nb::init<const Session&, const Memory&>())
        .def(nb::init<const Session&, const Doubles&>())
        .def("origin", &Tree::origin)
        .def("upload", &Tree::upload)
        .def("nearest", &Tree::nearest)
        .def("within", &Tree::within)
        .def("normals", &Tree::normals);
}

} // namespace ocellus::python
