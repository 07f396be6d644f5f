#include "polylines/constants.h"
#include "primitives/scan.hpp"
#include "runtime/operation.hpp"

#include <ocellus/polylines.hpp>

#include <array>
#include <cfloat>

namespace ocellus {
namespace {

using namespace detail;

/// The search for partners grows with the square of the gap.
constexpr double kMaxGap = 256;

/// As in cl/polylines/segments.cl.
using Side = std::array<float, 8>;

/// The sides of the polylines, and the end that each of their ends would continue into.
struct Sides {
    Buffer<Side> sides;
    Buffer<std::int32_t> partners;
};

Sides pair_sides(Queue& queue, const Program& program, const Polylines& polylines, float max_gap) {
    const Size grid{polylines.edges.size.width / kCellSize + 1,
                    polylines.edges.size.height / kCellSize + 1};
    const auto count = static_cast<std::uint32_t>(polylines.vertices.size());
    const std::uint32_t ends = 2 * count;
    const auto cell_heads = queue.buffer<std::int32_t>(grid.area());
    const auto next_in_cell = queue.buffer<std::int32_t>(ends);
    const auto rays = queue.buffer<Float4>(ends);
    Sides paired{queue.buffer<Side>(count), queue.buffer<std::int32_t>(ends)};
    queue.fill(cell_heads, -1);
    program.launch("list_sides", items(count), polylines.edges.points, polylines.edges.chains,
                   polylines.paths, static_cast<int>(polylines.paths.size()), polylines.vertices,
                   polylines.vertex_points, count, grid, paired.sides, cell_heads, next_in_cell,
                   rays);
    program.launch("choose_partners", items(ends), paired.sides, rays, ends, max_gap, grid,
                   cell_heads, next_in_cell, paired.partners);
    return paired;
}

} // namespace

Buffer<Segment> segments(Queue& queue, const Polylines& polylines, const SegmentOptions& options,
                         Buffer<Segment> reuse) {
    require_between("segments", "min_segment", options.min_segment, 0, FLT_MAX);
    require_between("segments", "max_gap", options.max_gap, 0, kMaxGap);
    require_between("segments", "max_gap_share", options.max_gap_share, 0, FLT_MAX);
    require(polylines.paths.size() == polylines.edges.chains.size() &&
                polylines.vertices.size() == polylines.vertex_points.size(),
            "segments", "the lists of the polylines do not belong together");
    if (polylines.paths.empty()) {
        return {};
    }
    const Program program(queue, "polylines/segments.cl");
    const Sides paired = pair_sides(queue, program, polylines, options.max_gap);

    const auto count = static_cast<std::uint32_t>(paired.sides.size());
    const auto joined = queue.buffer<Segment>(count);
    const auto kept = queue.buffer<std::uint32_t>(count);
    program.launch("join_rows", items(count), paired.sides, count, paired.partners,
                   options.max_gap_share, options.min_segment, joined, kept);
    const auto chosen = queue.buffer<std::uint32_t>(count);
    const std::uint32_t total = read_value(queue, compact(queue, kept, chosen));
    reuse_or_allocate(queue, reuse, total);
    program.launch("gather_segments", items(total), joined, chosen, total, reuse);
    return reuse;
}

} // namespace ocellus
