// The operations on whole clouds. Each takes floats on the device, or doubles on the host.
#include "keywords.hpp"

#include <ocellus/clusters.hpp>
#include <ocellus/downsample.hpp>
#include <ocellus/outliers.hpp>
#include <ocellus/registration.hpp>

#include <nanobind/ndarray.h>

namespace ocellus::python {
namespace {

using Doubles = nb::ndarray<const double, nb::shape<-1, 3>, nb::c_contig, nb::device::cpu>;
using Labels = nb::ndarray<const std::int32_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

PointsView points_of(const Memory& points) {
    return points.buffer<Float3>();
}

HostPoints points_of(const Doubles& points) {
    return {points.data(), points.shape(0)};
}

template <class Points>
nb::tuple thin(const Session& session, const Points& points, int clouds, const nb::dict& keywords) {
    auto options = read_options<DownsampleOptions>(keywords);
    options.clouds = clouds;
    const Downsampled result =
        session.run([&](Queue& queue) { return downsample(queue, points_of(points), options); });
    return nb::make_tuple(Memory(result.points), result.origin,
                          Memory(options.voxel > 0 ? result.voxels : result.indices));
}

template <class Points>
Arrays clean(const Session& session, const Points& points, const nb::dict& keywords) {
    const auto options = read_options<OutlierOptions>(keywords);
    const Outliers result = session.run(
        [&](Queue& queue) { return outliers(queue, Octree(queue, points_of(points)), options); });
    return {result.mask, result.inliers, result.points};
}

template <class Points>
Memory cluster(const Session& session, const Points& points, const nb::dict& keywords) {
    const auto options = read_options<ClusterOptions>(keywords);
    return session.run([&](Queue& queue) {
        return clusters(queue, Octree(queue, points_of(points)), options).labels;
    });
}

nb::bytearray summarize(const Doubles& points, const Labels& labels) {
    std::vector<double> rows;
    for (const auto& [size, center, low, high] :
         summarize_clusters(points_of(points), {labels.data(), labels.data() + labels.size()})) {
        rows.push_back(static_cast<double>(size));
        for (const auto& corner : {center, low, high}) {
            rows.insert(rows.end(), corner.begin(), corner.end());
        }
    }
    return to_bytes(rows);
}

template <class Points>
nb::tuple align(const Session& session, const Points& source, const Points& target,
                const std::array<double, 9>& rotation, const std::array<double, 3>& translation,
                const nb::dict& keywords) {
    auto options = read_options<RegisterOptions>(keywords);
    options.initial = {rotation, translation};
    const Alignment found = session.run([&](Queue& queue) {
        return register_clouds(queue, points_of(source), points_of(target), options);
    });
    return nb::make_tuple(found.transform.rotation, found.transform.translation, found.fitness,
                          found.rmse, found.iterations, found.converged, found.reason);
}

template <class Points> void define_calls(nb::module_& module) {
    module.def("downsample", thin<Points>);
    module.def("outliers", clean<Points>);
    module.def("clusters", cluster<Points>);
    module.def("register_clouds", align<Points>);
}

} // namespace

const Binding kCloudCalls([](nb::module_& module) {
    publish_options<DownsampleOptions>(module, "DownsampleOptions");
    publish_options<OutlierOptions>(module, "OutlierOptions");
    publish_options<ClusterOptions>(module, "ClusterOptions", {"radius"});
    publish_options<RegisterOptions>(module, "RegisterOptions");
    define_calls<Memory>(module);
    define_calls<Doubles>(module);
    module.def("summarize_clusters", summarize);
});

} // namespace ocellus::python
