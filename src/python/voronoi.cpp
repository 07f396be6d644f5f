#include "keywords.hpp"

#include <ocellus/voronoi.hpp>

namespace ocellus::python {
namespace {

// Every options struct of the family starts with these two fields.
template <class Options> Keywords& read_surface(Keywords& keywords, Options& options) {
    DistanceGeometry& geometry = options.geometry;
    std::array<double, 2> spacing{geometry.spacing_y, geometry.spacing_x};
    keywords
        .choose("metric", geometry.metric,
                {{"flat", DistanceMetric::Flat},
                 {"wrap", DistanceMetric::Wrap},
                 {"sphere", DistanceMetric::Sphere}})
        .read("spacing", spacing)
        .choose("method", options.method,
                {{"exact", DistanceMethod::Exact}, {"flood", DistanceMethod::JumpFlooding}});
    geometry.spacing_y = spacing[0];
    geometry.spacing_x = spacing[1];
    return keywords;
}

// For an image that may be a crop of the sphere.
template <class Options> Keywords& read_region(Keywords& keywords, Options& options) {
    return read_surface(keywords, options)
        .read("canvas_shape", options.geometry.canvas)
        .read("first_row", options.geometry.first_row);
}

Arrays transform(const Session& session, const Memory& mask, const nb::dict& given) {
    Keywords keywords(given);
    DistanceOptions options;
    read_region(keywords, options)
        .read("invert", options.invert)
        .read("signed", options.signed_distance)
        .read("nearest", options.nearest)
        .read("squared", options.squared)
        .finish();
    const Distances found = session.run([&](Queue& queue) {
        return distance_transform(queue, mask.image<std::uint8_t>(), options);
    });
    return {found.distance, found.nearest, found.squared};
}

Memory spread_labels(const Session& session, const Memory& labels, const nb::dict& given) {
    Keywords keywords(given);
    VoronoiOptions options;
    read_region(keywords, options).read("unlabeled", options.unlabeled).finish();
    return session.run(
        [&](Queue& queue) { return voronoi_labels(queue, labels.image<std::int32_t>(), options); });
}

Memory hard_mask(const Session& session, const Memory& coverage, std::uint32_t from,
                 std::uint32_t to, const nb::dict& given) {
    Keywords keywords(given);
    VoronoiMaskOptions options;
    read_region(keywords, options).read("clip", options.clip).finish();
    return session.run([&](Queue& queue) {
        return voronoi_mask(queue, coverage.image<std::uint32_t>(), {from, to}, options);
    });
}

/// `kOperation` is feather_mask or distance_ramp.
template <auto kOperation>
Memory soft_mask(const Session& session, const Memory& coverage, std::uint32_t from,
                 std::uint32_t to, const nb::dict& given) {
    Keywords keywords(given);
    FeatherOptions options;
    read_region(keywords, options)
        .read("feather", options.feather)
        .read("width", options.width)
        .read("power", options.power)
        .finish();
    return session.run([&](Queue& queue) {
        return kOperation(queue, coverage.image<std::uint32_t>(), {from, to}, options, {});
    });
}

template <class T> Image<T> packed(Queue& queue, const Image<T>& image) {
    Image<T> copy = queue.image<T>(image.size());
    queue.copy(image, copy);
    return copy;
}

class Rig {
public:
    Rig(const Session& session, const Arrays& pictures,
        const std::vector<std::array<int, 2>>& offsets, const nb::dict& given)
        : session_(session) {
        Keywords keywords(given);
        BlendOptions options;
        Size canvas;
        read_surface(keywords, options.seams)
            .read("canvas_shape", canvas)
            .read("feather", options.seams.feather)
            .read("weight_total", options.seams.weight_total)
            .choose("blend", options.blend,
                    {{"feather", BlendMethod::Feather}, {"multiband", BlendMethod::Multiband}})
            .read("levels", options.levels)
            .finish();
        std::vector<PanoramaLayer> layers;
        for (std::size_t i = 0; i < pictures.size(); ++i) {
            layers.push_back({pictures[i].picture(), offsets.at(i)[0], offsets.at(i)[1]});
        }
        blender_ = session.run(
            [&](Queue& queue) { return share(Blender(queue, layers, canvas, options)); });
    }

    Memory owners() const {
        return session_.run([&](Queue& queue) { return packed(queue, blender_->seams().owners); });
    }

    Arrays weights() const {
        return session_.run([&](Queue& queue) {
            Arrays arrays;
            for (const Image<std::uint16_t>& weight : blender_->seams().weights) {
                arrays.emplace_back(packed(queue, weight));
            }
            return arrays;
        });
    }

    Memory blend(const Arrays& frames) const {
        std::vector<PictureView> pictures;
        for (const Memory& frame : frames) {
            pictures.push_back(frame.picture());
        }
        return session_.run([&](Queue& queue) { return blender_->blend(queue, pictures); });
    }

private:
    Session session_;
    std::shared_ptr<Blender> blender_;
};

} // namespace

void bind_voronoi(nb::module_& module) {
    module.def("distance_transform", transform);
    module.def("voronoi_labels", spread_labels);
    module.def("voronoi_mask", hard_mask);
    module.def("feather_mask", soft_mask<feather_mask>);
    module.def("distance_ramp", soft_mask<distance_ramp>);
    nb::class_<Rig>(module, "Blender")
        .def(nb::init<const Session&, const Arrays&, const std::vector<std::array<int, 2>>&,
                      const nb::dict&>())
        .def("owners", &Rig::owners)
        .def("weights", &Rig::weights)
        .def("blend", &Rig::blend);
}

} // namespace ocellus::python
