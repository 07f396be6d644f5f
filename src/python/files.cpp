#include "freespace.hpp"
#include "keywords.hpp"

#include <ocellus/io/array.hpp>
#include <ocellus/io/poses.hpp>
#include <ocellus/io/ros_map.hpp>

#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>

namespace ocellus::python {
namespace {

using FilePath = std::filesystem::path;
using Grid = nb::ndarray<const std::uint8_t, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

nb::tuple read_netpbm(const FilePath& file) {
    const io::Array array = without_gil([&] { return io::read_netpbm(file); });
    return nb::make_tuple(to_bytes(array.bytes), io::element_name(array.element), array.shape);
}

std::pair<std::vector<PoseFields>, std::vector<double>> read_poses(const FilePath& file,
                                                                   const nb::dict& keywords) {
    using io::Axis;
    using io::PoseAxes;
    std::optional<Axis> up;
    io::PoseOptions options;
    Keywords(keywords)
        .read("columns", options.columns)
        .read("scale", options.scale)
        .read("inverse", options.inverse)
        .read("mount", options.mount)
        .choose(
            "axes", options.axes,
            {{"opencv", PoseAxes::OpenCv}, {"opengl", PoseAxes::OpenGl}, {"ros", PoseAxes::Ros}})
        .choose<std::optional<Axis>>("world_up", up,
                                     {{"x", Axis::X},
                                      {"y", Axis::Y},
                                      {"z", Axis::Z},
                                      {"-x", Axis::MinusX},
                                      {"-y", Axis::MinusY},
                                      {"-z", Axis::MinusZ}})
        .finish();
    const io::Trajectory path = without_gil([&] { return io::read_poses(file, up, options); });
    std::vector<PoseFields> poses;
    poses.reserve(path.poses.size());
    for (const Pose& pose : path.poses) {
        poses.emplace_back(pose.rotation, pose.translation);
    }
    return {poses, path.times};
}

nb::tuple read_ros_map(const FilePath& file) {
    const io::RosMap map = without_gil([&] { return io::read_ros_map(file); });
    return nb::make_tuple(nb::bytearray(map.states.data(), map.states.size().area()),
                          from_extent(map.extent));
}

void write_ros_map(const FilePath& file, const Grid& states, const ExtentFields& extent) {
    const Size size{static_cast<int>(states.shape(1)), static_cast<int>(states.shape(0))};
    without_gil([&] { io::write_ros_map(file, {states.data(), size}, to_extent(extent)); });
}

} // namespace

const Binding kFilesCalls([](nb::module_& module) {
    module.def("read_netpbm", read_netpbm);
    module.def("read_poses", read_poses);
    module.def("read_ros_map", read_ros_map);
    module.def("write_ros_map", write_ros_map);
});

} // namespace ocellus::python
