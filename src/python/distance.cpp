#include "keywords.hpp"

#include <ocellus/batch.hpp>

namespace ocellus::python {
namespace {

Arrays transform(const Session& session, const Memory& mask, const nb::dict& keywords) {
    const auto options = read_options<DistanceOptions>(keywords);
    const Distances found = session.run([&](Queue& queue) {
        return distance_transform(queue, mask.image<std::uint8_t>(), options);
    });
    return {found.distance, found.nearest, found.squared};
}

Arrays transform_batch(const Session& session, const Arrays& masks, const nb::dict& keywords) {
    const auto options = read_options<DistanceOptions>(keywords);
    const DistanceBatch found = session.run(
        [&](Queue& queue) { return batch_distance_transform(queue, masks_of(masks), options); });
    return {found.distance, found.nearest, found.squared};
}

Memory spread_labels(const Session& session, const Memory& labels, const nb::dict& keywords) {
    const auto options = read_options<VoronoiOptions>(keywords);
    return session.run(
        [&](Queue& queue) { return voronoi_labels(queue, labels.image<std::int32_t>(), options); });
}

} // namespace

const Binding kDistanceCalls([](nb::module_& module) {
    publish_options<DistanceOptions>(module, "DistanceOptions");
    publish_options<VoronoiOptions>(module, "VoronoiOptions");
    module.def("distance_transform", transform);
    module.def("batch_distance_transform", transform_batch);
    module.def("voronoi_labels", spread_labels);
});

} // namespace ocellus::python
