#include "depth.hpp"

#include "keywords.hpp"

namespace ocellus::python {
namespace {

// In OpenCV's order. A fisheye lens has only four, which are k1 to k4.
std::vector<double*> coefficients_of(Distortion& lens) {
    if (lens.model == LensModel::Fisheye) {
        return {&lens.k1, &lens.k2, &lens.k3, &lens.k4};
    }
    return {&lens.k1, &lens.k2, &lens.p1, &lens.p2, &lens.k3, &lens.k4,
            &lens.k5, &lens.k6, &lens.s1, &lens.s2, &lens.s3, &lens.s4};
}

DepthInput describe_depth(const Memory& map, nb::handle camera, const nb::dict& keywords) {
    DepthEncoding encoding;
    std::optional<double> baseline;
    Keywords(keywords)
        .read("scale", encoding.scale)
        .read("stored_offset", encoding.stored_offset)
        .read("baseline", baseline)
        .read("disparity_offset", encoding.disparity_offset)
        .finish();
    encoding.kind = baseline ? DepthEncoding::Kind::Disparity : DepthEncoding::Kind::Depth;
    encoding.baseline = baseline.value_or(0);
    return {map, encoding, to_intrinsics(camera)};
}

Memory metres(const Session& session, const DepthInput& depth) {
    return session.run(
        [&](Queue& queue) { return depth_to_meters(queue, depth.view(), depth.camera); });
}

Memory points(const Session& session, const DepthInput& depth) {
    return session.run(
        [&](Queue& queue) { return depth_to_points(queue, depth.view(), depth.camera); });
}

Memory normals(const Session& session, const DepthInput& depth, const nb::dict& keywords) {
    const auto options = read_options<DepthNormalOptions>(keywords);
    return session.run(
        [&](Queue& queue) { return depth_to_normals(queue, depth.view(), depth.camera, options); });
}

} // namespace

DepthView DepthInput::view() const {
    const ChannelType type = map.picture().format().type;
    if (type == ChannelType::Uint8) {
        return {map.image<std::uint8_t>().view(), encoding};
    }
    if (type == ChannelType::Uint16) {
        return {map.image<std::uint16_t>().view(), encoding};
    }
    return {map.image<float>().view(), encoding};
}

Intrinsics to_intrinsics(nb::handle camera) {
    if (!nb::hasattr(camera, "_asdict")) {
        throw InvalidArgument("the camera must be an ocellus.Intrinsics");
    }
    Intrinsics result;
    std::vector<double> given;
    bool fisheye = false;
    Keywords(nb::cast<nb::dict>(camera.attr("_asdict")()))
        .read("fx", result.fx)
        .read("fy", result.fy)
        .read("cx", result.cx)
        .read("cy", result.cy)
        .read("distortion", given)
        .read("fisheye", fisheye)
        .finish();
    result.distortion.model = fisheye ? LensModel::Fisheye : LensModel::RadialTangential;
    const std::vector<double*> coefficients = coefficients_of(result.distortion);
    for (std::size_t i = 0; i < given.size(); ++i) {
        if (i < coefficients.size()) {
            *coefficients[i] = given[i];
        } else if (given[i] != 0) {
            throw InvalidArgument("this lens model has " + std::to_string(coefficients.size()) +
                                  " distortion coefficients");
        }
    }
    return result;
}

nb::tuple from_intrinsics(const Intrinsics& camera) {
    Distortion lens = camera.distortion;
    nb::list coefficients;
    if (is_distorted(camera)) {
        for (const double* coefficient : coefficients_of(lens)) {
            coefficients.append(*coefficient);
        }
    }
    return nb::make_tuple(camera.fx, camera.fy, camera.cx, camera.cy, nb::tuple(coefficients),
                          lens.model == LensModel::Fisheye);
}

const Binding kDepthCalls([](nb::module_& module) {
    publish_options<DepthNormalOptions>(module, "DepthNormalOptions");
    const nb::class_<DepthInput> input(module, "DepthInput");
    module.def("describe_depth", describe_depth);
    module.def("depth_to_meters", metres);
    module.def("depth_to_points", points);
    module.def("depth_to_normals", normals);
});

} // namespace ocellus::python
