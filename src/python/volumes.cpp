#include "keywords.hpp"

#include <ocellus/supervoxels.hpp>
#include <ocellus/volume_distance.hpp>

#include <nanobind/ndarray.h>

#include <climits>

namespace ocellus::python {
namespace {

template <class T> using HostVolume = nb::ndarray<T, nb::ndim<3>, nb::c_contig, nb::device::cpu>;

/// The slices come first, as in NumPy.
Size3 volume_size(std::size_t depth, std::size_t height, std::size_t width) {
    if (std::max({depth, height, width}) > INT_MAX) {
        throw InvalidArgument("a side of the volume has 2^31 voxels or more");
    }
    return {static_cast<int>(width), static_cast<int>(height), static_cast<int>(depth)};
}

/// `shape` has three axes, with the channels counted into the last.
template <class T> VolumeView<T> view_of(const Memory& memory, const Shape& shape) {
    return {memory.buffer<T>().memory(), volume_size(shape.at(0), shape.at(1), shape.at(2))};
}

Arrays distances_on_device(const Session& session, const Memory& voxels, const Shape& shape,
                           bool are_labels, const nb::dict& keywords) {
    const auto options = read_options<VolumeDistanceOptions>(keywords);
    const VolumeDistances found = session.run([&](Queue& queue) {
        return are_labels ? label_distances(queue, view_of<std::int32_t>(voxels, shape), options)
                          : volume_distances(queue, view_of<std::uint8_t>(voxels, shape), options);
    });
    return {found.distance, found.nearest};
}

/// The two arrays to fill have the shape of `voxels`; `nearest` only if it is asked for.
template <class Voxel>
void distances_on_host(const Session& session, const HostVolume<const Voxel>& voxels,
                       const HostVolume<float>& distance, const HostVolume<std::int32_t>& nearest,
                       const nb::dict& keywords) {
    VolumeDistanceOptions options;
    HostVolumeDistances result{distance.data(), nearest.data(), 0, {}};
    Keywords(keywords)
        .read("memory_limit", result.memory_limit)
        .read(option_table(options))
        .finish();
    const Size3 size = volume_size(voxels.shape(0), voxels.shape(1), voxels.shape(2));
    session.run([&](Queue& queue) {
        if constexpr (sizeof(Voxel) > 1) {
            label_distances(queue, voxels.data(), size, options, result);
        } else {
            volume_distances(queue, voxels.data(), size, options, result);
        }
    });
}

/// `type` is NumPy's name for that of the values.
BandsView bands_of(const Memory& values, const std::string& type, const Shape& shape,
                   int channels) {
    const Shape interleaved{shape.at(0), shape.at(1), shape.at(2) * channels};
    if (type == "uint8") {
        return {view_of<std::uint8_t>(values, interleaved), channels};
    }
    if (type == "uint16") {
        return {view_of<std::uint16_t>(values, interleaved), channels};
    }
    if (type == "int16") {
        return {view_of<std::int16_t>(values, interleaved), channels};
    }
    return {view_of<float>(values, interleaved), channels};
}

std::pair<Memory, int> find_supervoxels(const Session& session, const Memory& values,
                                        const std::string& type, const Shape& shape, int channels,
                                        const nb::dict& keywords) {
    SupervoxelOptions options;
    std::optional<Memory> mask;
    Keywords(keywords).read("mask", mask).read(option_table(options)).finish();
    const Supervoxels found = session.run([&](Queue& queue) {
        if (mask) {
            options.mask = view_of<std::uint8_t>(*mask, shape);
        }
        return supervoxels(queue, bands_of(values, type, shape, channels), options);
    });
    return {found.labels, found.count};
}

} // namespace

const Binding kVolumeCalls([](nb::module_& module) {
    publish_options<VolumeDistanceOptions>(module, "VolumeDistanceOptions");
    publish_options<SupervoxelOptions>(module, "SupervoxelOptions");
    module.def("distances_on_device", distances_on_device);
    module.def("mask_distances_on_host", distances_on_host<std::uint8_t>);
    module.def("label_distances_on_host", distances_on_host<std::int32_t>);
    module.def("supervoxels", find_supervoxels);
});

} // namespace ocellus::python
