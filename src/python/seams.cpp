#include "keywords.hpp"

#include <ocellus/blender.hpp>
#include <ocellus/layers.hpp>
#include <ocellus/stitch.hpp>

#include <nanobind/ndarray.h>

namespace ocellus::python {
namespace {

using Offset = std::array<int, 2>;
using HostPicture = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;

/// The keyword canvas_shape.
OptionInfo canvas_option(Size& canvas) {
    return {"canvas", &canvas, ""};
}

/// `kOperation` is voronoi_mask, feather_mask or distance_ramp.
template <auto kOperation, class Options>
Memory group_mask(const Session& session, const Memory& coverage, std::uint32_t from,
                  std::uint32_t to, const nb::dict& keywords) {
    const auto options = read_options<Options>(keywords);
    return session.run([&](Queue& queue) {
        return kOperation(queue, coverage.image<std::uint32_t>(), {from, to}, options, {});
    });
}

Shape shape_of(const HostPicture& picture) {
    return {picture.shape_ptr(), picture.shape_ptr() + picture.ndim()};
}

HostLayer crop(const HostPicture& picture, bool closed) {
    const Shape shape = shape_of(picture);
    return crop_layer(picture_format(shape, picture.nbytes()), picture.data(), image_size(shape), 0,
                      closed);
}

/// Each layer's bytes, their type's size and its box, and then the canvas's shape.
nb::tuple place(const std::vector<HostPicture>& pictures, const std::vector<Offset>& offsets,
                const nb::dict& keywords) {
    CanvasRequest request;
    Keywords(keywords)
        .read({canvas_option(request.size)})
        .read("origin", request.origin)
        .read("closed", request.closed)
        .finish();
    std::vector<HostLayer> layers;
    const Size canvas = without_gil([&] {
        for (std::size_t i = 0; i < pictures.size(); ++i) {
            layers.push_back(crop(pictures[i], request.closed));
            layers.back().offset = offsets.empty() ? std::nullopt : std::optional(offsets.at(i));
        }
        return place_layers(layers, request);
    });
    nb::list placed;
    for (const HostLayer& layer : layers) {
        const auto [x, y, width, height] = layer.box;
        placed.append(nb::make_tuple(to_bytes(layer.pixels), layer.format.channel_bytes(), x, y,
                                     width, height));
    }
    return nb::make_tuple(placed, nb::make_tuple(canvas.height, canvas.width));
}

/// The panorama, the owners, and the bytes of the gains.
nb::tuple stitch_arrays(const Session& session, const std::vector<HostPicture>& pictures,
                        const std::vector<Offset>& offsets, const nb::dict& keywords) {
    StitchOptions options;
    Size canvas;
    Keywords(keywords).read({canvas_option(canvas)}).read(option_table(options)).finish();
    std::vector<Rect> boxes;
    for (std::size_t i = 0; i < pictures.size(); ++i) {
        const Size size = image_size(shape_of(pictures[i]));
        boxes.push_back({offsets.at(i)[0], offsets.at(i)[1], size.width, size.height});
    }
    const Stitched result = session.run([&](Queue& queue) {
        const auto load = [&](std::size_t i) {
            const HostPicture& picture = pictures[i];
            return queue.upload(picture_format(shape_of(picture), picture.nbytes()), picture.data(),
                                boxes[i].size());
        };
        return stitch(queue, boxes, load, canvas, options);
    });
    return nb::make_tuple(Memory(result.panorama), Memory(result.owners), to_bytes(result.gains));
}

template <class T> Image<T> packed(Queue& queue, const Image<T>& image) {
    Image<T> copy = queue.image<T>(image.size());
    queue.copy(image, copy);
    return copy;
}

class Rig {
public:
    Rig(const Session& session, const Arrays& pictures, const std::vector<Offset>& offsets,
        const nb::dict& keywords)
        : session_(session) {
        BlendOptions options;
        Size canvas;
        Keywords(keywords).read({canvas_option(canvas)}).read(option_table(options)).finish();
        std::vector<PanoramaLayer> layers;
        layers.reserve(pictures.size());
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

    nb::bytearray gains() const { return to_bytes(blender_->gains()); }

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

const Binding kSeamsCalls([](nb::module_& module) {
    publish_options<VoronoiMaskOptions>(module, "VoronoiMaskOptions");
    publish_options<FeatherOptions>(module, "FeatherOptions");
    publish_options<BlendOptions>(module, "BlendOptions");
    publish_options<StitchOptions>(module, "StitchOptions");
    module.def("voronoi_mask", group_mask<voronoi_mask, VoronoiMaskOptions>);
    module.def("feather_mask", group_mask<feather_mask, FeatherOptions>);
    module.def("distance_ramp", group_mask<distance_ramp, FeatherOptions>);
    module.def("place_layers", place);
    module.def("stitch", stitch_arrays);
    nb::class_<Rig>(module, "Blender")
        .def(nb::init<const Session&, const Arrays&, const std::vector<Offset>&, const nb::dict&>())
        .def("owners", &Rig::owners)
        .def("weights", &Rig::weights)
        .def("gains", &Rig::gains)
        .def("blend", &Rig::blend);
});

} // namespace ocellus::python
