#include "depth.hpp"
#include "keywords.hpp"

#include <ocellus/io/calibration.hpp>

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/tuple.h>

namespace ocellus::python {
namespace {

using io::Calibration;

Calibration read_calibration(const std::vector<std::filesystem::path>& files,
                             const nb::dict& keywords) {
    io::CalibrationOptions options;
    Keywords(keywords)
        .read("baseline", options.baseline)
        .read("depth_scale", options.depth_scale)
        .read("camera_name", options.camera_name)
        .read("rectified", options.rectified)
        .choose<std::optional<LensModel>>(
            "lens", options.lens,
            {{"radtan", LensModel::RadialTangential}, {"fisheye", LensModel::Fisheye}})
        .finish();
    return without_gil([&] { return io::read_calibration(files, options); });
}

nb::tuple intrinsics_for(const Calibration& calibration, int height, int width) {
    return from_intrinsics(calibration.intrinsics({width, height}));
}

nb::tuple stereo_for(const Calibration& calibration, int height, int width) {
    const StereoCamera stereo = calibration.stereo({width, height});
    return nb::make_tuple(from_intrinsics(stereo.left), stereo.baseline, stereo.disparity_offset);
}

// Pickles hold text as bytes, since the names of files and sections need not be UTF-8.

nb::bytes packed(const std::string& text) {
    return nb::bytes(text.data(), text.size());
}

std::string unpacked(const nb::bytes& text) {
    return {text.c_str(), text.size()};
}

/// Its parameters, whether it is a fisheye, its size and its name.
using CameraState =
    std::tuple<std::array<double, 16>, bool, std::optional<std::array<int, 2>>, nb::bytes>;

std::array<double*, 16> parameters_of(Intrinsics& camera) {
    Distortion& d = camera.distortion;
    return {&camera.fx, &camera.fy, &camera.cx, &camera.cy, &d.k1, &d.k2, &d.p1, &d.p2,
            &d.k3,      &d.k4,      &d.k5,      &d.k6,      &d.s1, &d.s2, &d.s3, &d.s4};
}

CameraState state_of(Calibration::Camera camera) {
    CameraState state{
        {}, camera.intrinsics.distortion.model == LensModel::Fisheye, {}, packed(camera.name)};
    auto& [values, is_fisheye, size, name] = state;
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = *parameters_of(camera.intrinsics)[i];
    }
    if (camera.size) {
        size = {camera.size->width, camera.size->height};
    }
    return state;
}

Calibration::Camera camera_from(const CameraState& state) {
    const auto& [values, is_fisheye, size, name] = state;
    Calibration::Camera camera{{}, {}, unpacked(name)};
    for (std::size_t i = 0; i < values.size(); ++i) {
        *parameters_of(camera.intrinsics)[i] = values[i];
    }
    camera.intrinsics.distortion.model =
        is_fisheye ? LensModel::Fisheye : LensModel::RadialTangential;
    if (size) {
        camera.size = {size->front(), size->back()};
    }
    return camera;
}

nb::dict get_state(const Calibration& calibration) {
    nb::dict state;
    state["source"] = packed(calibration.source);
    state["unit_note"] = packed(calibration.unit_note);
    state["description"] = packed(calibration.description);
    state["baseline"] = calibration.baseline;
    state["disparity_offset"] = calibration.disparity_offset;
    state["depth_scale"] = calibration.depth_scale;
    state["disparity_scale"] = calibration.disparity_scale;
    if (calibration.raw) {
        state["raw"] = state_of(*calibration.raw);
    }
    if (calibration.rectified) {
        state["rectified"] = state_of(*calibration.rectified);
    }
    nb::list alternatives;
    for (const Calibration::Camera& camera : calibration.alternatives) {
        alternatives.append(state_of(camera));
    }
    state["alternatives"] = alternatives;
    return state;
}

void set_state(Calibration* unmade, const nb::dict& state) {
    Calibration calibration;
    calibration.source = unpacked(nb::cast<nb::bytes>(state["source"]));
    calibration.unit_note = unpacked(nb::cast<nb::bytes>(state["unit_note"]));
    calibration.description = unpacked(nb::cast<nb::bytes>(state["description"]));
    Keywords(state)
        .read("baseline", calibration.baseline)
        .read("disparity_offset", calibration.disparity_offset)
        .read("depth_scale", calibration.depth_scale)
        .read("disparity_scale", calibration.disparity_scale);
    if (state.contains("raw")) {
        calibration.raw = camera_from(nb::cast<CameraState>(state["raw"]));
    }
    if (state.contains("rectified")) {
        calibration.rectified = camera_from(nb::cast<CameraState>(state["rectified"]));
    }
    for (const nb::handle camera : state["alternatives"]) {
        calibration.alternatives.push_back(camera_from(nb::cast<CameraState>(camera)));
    }
    new (unmade) Calibration(std::move(calibration));
}

} // namespace

const Binding kCalibrationCalls([](nb::module_& module) {
    module.def("read_calibration", read_calibration);
    nb::class_<Calibration>(module, "Calibration")
        .def_ro("depth_scale", &Calibration::depth_scale)
        .def_ro("disparity_scale", &Calibration::disparity_scale)
        .def_ro("unit_note", &Calibration::unit_note)
        .def_ro("description", &Calibration::description)
        .def("intrinsics", intrinsics_for)
        .def("stereo", stereo_for)
        .def("__getstate__", get_state)
        .def("__setstate__", set_state);
});

} // namespace ocellus::python
