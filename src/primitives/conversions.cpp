// The conversions of ocellus/binding.hpp.

#include "runtime/operation.hpp"

#include <ocellus/binding.hpp>

#include <cfloat>
#include <cmath>

namespace ocellus::detail {
namespace {

constexpr std::size_t kShareLength = 4096;

Program program_in_shares(Queue& queue, std::string_view path, Defines defines = {}) {
    defines.emplace_back("SHARE_LENGTH", kShareLength);
    return {queue, path, defines, on_cpu(queue) ? std::optional(1) : std::nullopt};
}

template <class... Values>
void convert(Queue& queue, std::string_view kernel, std::size_t count, const Values&... values) {
    program_in_shares(queue, "primitives/conversions.cl")
        .launch(kernel, groups(ceil_div(count, kShareLength)), std::uint64_t{count}, values...);
}

/// The least float that is not below `bound`, and that no device takes for zero unless it is.
float float_at_least(double bound) {
    if (!(bound <= FLT_MAX)) {
        return HUGE_VALF;
    }
    const auto near = static_cast<float>(bound > 0 ? std::max<double>(bound, FLT_MIN) : 0);
    return near < bound ? std::nextafter(near, HUGE_VALF) : near;
}

} // namespace

Buffer<std::uint64_t> widen_distances(Queue& queue, const Buffer<float>& distances,
                                      bool are_roots) {
    auto wide = queue.buffer<std::uint64_t>(distances.size());
    convert(queue, are_roots ? "widen_roots" : "widen_distances", wide.size(), distances, wide);
    return wide;
}

Buffer<std::int64_t> widen_integers(Queue& queue, const Buffer<std::int32_t>& values, int offset) {
    auto wide = queue.buffer<std::int64_t>(values.size());
    convert(queue, "widen_integers", wide.size(), values, offset, wide);
    return wide;
}

WideNeighbors widen_neighbors(Queue& queue, const Buffer<float>& distances,
                              const Buffer<std::int32_t>& indices, double bound, int missing) {
    const std::size_t count = distances.size();
    require(indices.size() == count, "widen_neighbors", "each distance needs one index");
    WideNeighbors wide{queue.buffer<std::uint64_t>(count), queue.buffer<std::int64_t>(count)};
    convert(queue, "widen_neighbors", count, distances, indices, float_at_least(bound), missing,
            wide.distances, wide.indices);
    return wide;
}

Buffer<std::int32_t> split_indices(Queue& queue, const Buffer<std::int32_t>& indices, Size slice,
                                   int axes) {
    require_between("split_indices", "axes", axes, 1, 3);
    require(indices.empty() || !slice.empty(), "split_indices", "the slice is empty");
    auto planes = queue.buffer<std::int32_t>(indices.size() * static_cast<std::size_t>(axes));
    convert(queue, "split_indices", indices.size(), indices, slice, axes, planes);
    return planes;
}

Buffer<std::uint8_t> switch_layout(Queue& queue, const Buffer<std::uint8_t>& pictures,
                                   const ChannelLayout& layout) {
    if (pictures.empty()) {
        return {};
    }
    const auto [pixels, channels, channel_bytes, is_planar] = layout;
    const std::size_t each = pixels * static_cast<std::size_t>(channels * channel_bytes);
    require(each > 0 && pictures.size() % each == 0 && 4 % channel_bytes == 0, "switch_layout",
            "the buffer does not hold such pictures");
    const std::string type = channel_bytes == 1 ? "uchar" : channel_bytes == 2 ? "ushort" : "uint";
    const std::size_t shares = ceil_div(pixels, kShareLength);
    auto switched = queue.buffer<std::uint8_t>(pictures.size());
    program_in_shares(queue, "primitives/layout.cl",
                      {{"CHANNEL", type}, {"CHANNELS", channels}, {"FROM_PLANES", is_planar}})
        .launch("switch_layout", groups(pictures.size() / each * shares), std::uint64_t{pixels},
                static_cast<std::uint32_t>(shares), pictures, switched);
    return switched;
}

} // namespace ocellus::detail
