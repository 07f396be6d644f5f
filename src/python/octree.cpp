#include "keywords.hpp"

#include <ocellus/binding.hpp>
#include <ocellus/octree.hpp>

#include <nanobind/ndarray.h>

namespace ocellus::python {
namespace {

using Doubles = nb::ndarray<const double, nb::shape<-1, 3>, nb::c_contig, nb::device::cpu>;

/// The dictionary keeps the radii alive.
RadiusOptions read_radius_options(const nb::dict& keywords) {
    RadiusOptions options;
    std::optional<Memory> radii;
    Keywords(keywords).read("radii", radii).read(option_table(options)).finish();
    if (radii) {
        options.radii = radii->buffer<float>();
    }
    return options;
}

template <class T> nb::object to_array(std::vector<T> values) {
    auto* kept = new std::vector<T>(std::move(values));
    const nb::capsule owner(kept,
                            [](void* gone) noexcept { delete static_cast<std::vector<T>*>(gone); });
    return nb::cast(nb::ndarray<nb::numpy, T, nb::ndim<1>>(kept->data(), {kept->size()}, owner));
}

nb::tuple from_neighbors(detail::HostNeighbors found) {
    return nb::make_tuple(to_array(std::move(found.offsets)), to_array(std::move(found.indices)),
                          to_array(std::move(found.distances)), to_array(std::move(found.counts)));
}

class Tree {
public:
    Tree(const Session& session, const Memory& cloud) : session_(session) {
        tree_ =
            session.run([&](Queue& queue) { return share(Octree(queue, cloud.buffer<Float3>())); });
    }

    Tree(const Session& session, const Doubles& cloud) : session_(session) {
        const HostPoints host(cloud.data(), cloud.shape(0));
        tree_ = session.run([&](Queue& queue) { return share(Octree(queue, host)); });
    }

    std::array<double, 3> origin() const { return tree_->origin(); }

    Memory points() const {
        return session_.run([&](Queue& queue) { return tree_->points(queue); });
    }

    Memory upload(const Doubles& queries) const {
        const HostPoints host(queries.data(), queries.shape(0));
        return session_.run([&](Queue& queue) { return tree_->upload(queue, host); });
    }

    Arrays nearest(const Memory& queries, const nb::dict& keywords) const {
        const auto options = read_options<NearestOptions>(keywords);
        const Neighbors found = session_.run([&](Queue& queue) {
            return k_nearest(queue, *tree_, queries.buffer<Float3>(), options);
        });
        return {found.indices, found.distances};
    }

    Arrays within(const Memory& queries, const nb::dict& keywords) const {
        const RadiusOptions options = read_radius_options(keywords);
        const RadiusNeighbors found = session_.run([&](Queue& queue) {
            return radius_search(queue, *tree_, queries.buffer<Float3>(), options);
        });
        return {found.offsets, found.indices, found.distances, found.counts};
    }

    Memory count(const Memory& queries, const nb::dict& keywords) const {
        const RadiusOptions options = read_radius_options(keywords);
        return session_.run([&](Queue& queue) {
            return radius_count(queue, *tree_, queries.buffer<Float3>(), options);
        });
    }

    nb::tuple nearest_to_host(const Memory& queries, const nb::dict& keywords,
                              const nb::dict& batch_keywords) const {
        const auto options = read_options<NearestOptions>(keywords);
        const auto batches = read_options<detail::BatchOptions>(batch_keywords);
        return from_neighbors(session_.run([&](Queue& queue) {
            return detail::k_nearest_to_host(queue, *tree_, queries.buffer<Float3>(), options,
                                             batches);
        }));
    }

    nb::tuple within_to_host(const Memory& queries, const nb::dict& keywords,
                             const nb::dict& batch_keywords) const {
        const RadiusOptions options = read_radius_options(keywords);
        const auto batches = read_options<detail::BatchOptions>(batch_keywords);
        return from_neighbors(session_.run([&](Queue& queue) {
            return detail::radius_search_to_host(queue, *tree_, queries.buffer<Float3>(), options,
                                                 batches);
        }));
    }

    Arrays normals(const nb::dict& keywords) const {
        const auto options = read_options<CloudNormalOptions>(keywords);
        const CloudNormals found =
            session_.run([&](Queue& queue) { return cloud_normals(queue, *tree_, options); });
        return {found.normals, found.curvature};
    }

private:
    Session session_;
    std::shared_ptr<Octree> tree_;
};

} // namespace

const Binding kOctreeCalls([](nb::module_& module) {
    publish_options<NearestOptions>(module, "NearestOptions", {"k"});
    publish_options<RadiusOptions>(module, "RadiusOptions", {"radius"});
    publish_options<CloudNormalOptions>(module, "CloudNormalOptions", {"k", "radius", "viewpoint"});
    nb::class_<Tree>(module, "Octree")
        .def(nb::init<const Session&, const Memory&>())
        .def(nb::init<const Session&, const Doubles&>())
        .def("origin", &Tree::origin)
        .def("points", &Tree::points)
        .def("upload", &Tree::upload)
        .def("nearest", &Tree::nearest)
        .def("within", &Tree::within)
        .def("count", &Tree::count)
        .def("nearest_to_host", &Tree::nearest_to_host)
        .def("within_to_host", &Tree::within_to_host)
        .def("normals", &Tree::normals);
});

} // namespace ocellus::python
