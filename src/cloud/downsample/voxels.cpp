// Voxel means: sorts the points by their voxel, and averages each run.
#include "cloud/downsample/voxels.h"
#include "cloud/downsample/methods.hpp"
#include "cloud/octree/body.hpp"
#include "primitives/scan.hpp"
#include "primitives/sort.hpp"

namespace ocellus::detail {
namespace {

using std::uint32_t;
using std::uint64_t;

constexpr double kMostVoxelsAcross = 1 << 21; // three such numbers fit one key
constexpr double kFarthestVoxel = 1 << 28;    // see voxel_along in the kernels

VoxelLattice lattice_around(const PointBounds& box, double voxel) {
    constexpr int kDigits = std::numeric_limits<double>::digits;
    VoxelLattice lattice{};
    const auto mantissa =
        static_cast<uint64_t>(std::ldexp(std::frexp(voxel, &lattice.exponent), kDigits));
    lattice.exponent -= kDigits;
    lattice.mantissa[0] = static_cast<unsigned>(mantissa);
    lattice.mantissa[1] = static_cast<unsigned>(mantissa >> 32);
    lattice.inverse = static_cast<float>(1 / voxel);
    for (std::size_t axis = 0; axis < box.low.size(); ++axis) {
        const double first = std::floor(box.low[axis] / voxel);
        const double last = std::floor(box.high[axis] / voxel);
        if (last - first >= kMostVoxelsAcross) {
            refuse(kDownsample, "a voxel of " + to_text(voxel) +
                                    " is too small for a cloud that is " +
                                    to_text(box.high[axis] - box.low[axis]) +
                                    " wide; at most 2097152 may lie side by side");
        }
        if (std::max(-first, last) >= kFarthestVoxel) {
            refuse(kDownsample,
                   "a voxel of " + to_text(voxel) +
                       " is too small for floats so far from the origin; pass doubles");
        }
        lattice.first[axis] = static_cast<int>(first);
        lattice.bits[axis] = bits_for(static_cast<uint64_t>(last - first) + 1);
    }
    return lattice;
}

// A power of two that brings any offset within a voxel below 2^31.
float fixed_point_scale(const PointBounds& box, double voxel) {
    const double longest =
        std::max({box.high[0] - box.low[0], box.high[1] - box.low[1], box.high[2] - box.low[2]});
    return std::ldexp(1.0F, 30 - std::ilogb(std::clamp(longest, 0x1p-60, voxel)));
}

// The points in the order of their voxels, and 1 for each that is the first of its voxel.
struct Runs {
    Buffer<uint32_t> order;
    Buffer<uint32_t> starts;
};

template <class Key>
Runs sort_by_voxel(Queue& queue, const Program& program, const PointSource& points,
                   const VoxelLattice& lattice, int key_bits, uint32_t finite_size) {
    constexpr bool kWide = sizeof(Key) == sizeof(uint64_t);
    const auto words = [](const Buffer<Key>& keys) {
        return Buffer<uint32_t>(keys.memory(), keys.size() * (kWide ? 2 : 1), keys.owner());
    };
    const auto keys = queue.buffer<Key>(points.layout.count);
    program.launch("encode_voxels", items(keys.size()), points.rows, points.selection,
                   points.layout, lattice, kWide, words(keys));
    const SortedPairs<Key> sorted = sort_pairs(queue, keys, {}, {0, key_bits});
    const auto starts = queue.buffer<uint32_t>(finite_size);
    program.launch("mark_voxel_starts", items(finite_size), words(sorted.keys), kWide, finite_size,
                   starts);
    return {sorted.values, starts};
}

} // namespace

void average_voxels(Queue& queue, const PointsView& view, double voxel, Downsampled& result) {
    const PointSource points(view);
    reuse_or_allocate(queue, result.voxels, view.size());
    const PointBounds box =
        view.size() > 0 ? read_bounds(queue, bound_points(queue, points)) : PointBounds{};
    const bool has_holes = box.finite_size < view.size();
    if (has_holes) {
        queue.fill(result.voxels, -1);
    }
    if (box.finite_size == 0) {
        result.points = {};
        return;
    }
    const Program program(queue, "cloud/downsample/voxels.cl");
    const VoxelLattice lattice = lattice_around(box, voxel);
    // One more bit sends the points that are not finite to the end.
    const int key_bits = lattice.bits[0] + lattice.bits[1] + lattice.bits[2] + (has_holes ? 1 : 0);
    const auto sort = key_bits <= 32 ? sort_by_voxel<uint32_t> : sort_by_voxel<uint64_t>;
    const Runs runs = sort(queue, program, points, lattice, key_bits, box.finite_size);

    const auto firsts = queue.buffer<uint32_t>(box.finite_size);
    const uint32_t count = read_value(queue, compact(queue, runs.starts, firsts));
    reuse_or_allocate(queue, result.points, count);
    const auto average = [&](std::string_view kernel, const Range& range) {
        program.launch(kernel, range, points.rows, points.selection, points.layout, runs.order,
                       box.finite_size, firsts, count, fixed_point_scale(box, voxel), result.points,
                       result.voxels);
    };
    average("average_voxels", items(count));
    if (box.finite_size - count >= kLongVoxel) {
        average("average_long_voxels", groups(ceil_div(box.finite_size, kLongVoxel)));
    }
}

Buffer<Float3> upload_within_voxels(Queue& queue, const HostPoints& points, double voxel,
                                    Coordinates& origin) {
    Coordinates origin_voxel{};
    for (std::size_t axis = 0; axis < origin.size(); ++axis) {
        origin_voxel[axis] = std::floor(origin[axis] / voxel);
        origin[axis] = origin_voxel[axis] * voxel;
    }
    return upload_converted(queue, points, [&](double coordinate, std::size_t axis) {
        const auto rounded = static_cast<float>(coordinate - origin[axis]);
        const double wanted = std::floor(coordinate / voxel) - origin_voxel[axis];
        const double reached = rounded / voxel;
        const double margin = (std::abs(wanted) + 1) * std::numeric_limits<float>::epsilon();
        if (reached < wanted) {
            return static_cast<float>((wanted + margin) * voxel);
        }
        return reached >= wanted + 1 ? static_cast<float>((wanted + 1 - margin) * voxel) : rounded;
    });
}

} // namespace ocellus::detail
