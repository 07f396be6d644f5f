#include "image/chains/launches.hpp"
#include "primitives/scan.hpp"
#include "runtime/option_table.hpp"

#include <ocellus/polylines.hpp>

#include <array>

namespace ocellus {
namespace {

using namespace detail;

/// The search for partners grows with the square of the gap.
constexpr double kMaxGap = 256;
/// The cells that all ends search in one launch.
constexpr std::size_t kCellsPerLaunch = 1 << 24;
/// Fewer sides make no row that takes long to walk, which saves two launches.
constexpr std::size_t kLongestUncutRow = 1 << 14;

/// As in cl/image/segments/segments.cl.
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
    const auto cells_across = static_cast<std::size_t>(max_gap / kCellSize) + 2;
    in_parts(ends, kCellsPerLaunch / (cells_across * cells_across),
             [&](int first, std::size_t some) {
                 program.launch("choose_partners", items(some), first, paired.sides, rays,
                                static_cast<int>(some), max_gap, grid, cell_heads, next_in_cell,
                                paired.partners);
             });
    return paired;
}

void cut_long_rows(Queue& queue, const Program& program, const Sides& paired) {
    const auto blocks = static_cast<std::uint32_t>(paired.sides.size() / kRowCutInterval);
    const auto cuts = queue.buffer<std::int32_t>(blocks);
    program.launch("find_row_cuts", items(blocks), paired.sides, blocks, paired.partners, cuts);
    program.launch("cut_rows", items(blocks), cuts, blocks, paired.partners);
}

} // namespace

OptionTable option_table(SegmentOptions& options) {
    return {
        OptionInfo("min_segment", &options.min_segment, "Drop shorter segments")
            .in("pixels")
            .range(0),
        OptionInfo("max_gap", &options.max_gap, "Widest gap within a segment")
            .in("pixels")
            .range(0, kMaxGap),
        OptionInfo("max_gap_share", &options.max_gap_share,
                   "Most that a segment's gaps add up to, as a share of its pieces")
            .range(0),
    };
}

Buffer<Segment> segments(Queue& queue, const Polylines& polylines, const SegmentOptions& options,
                         Buffer<Segment> reuse) {
    check_options("segments", options);
    require(polylines.paths.size() == polylines.edges.chains.size() &&
                polylines.vertices.size() == polylines.vertex_points.size(),
            "segments", "the lists of the polylines do not belong together");
    if (polylines.paths.empty()) {
        return {};
    }
    require(!polylines.edges.size.empty(), "segments", "the edges' size is not set");
    const Program program = polylines_program(queue);
    const Sides paired = pair_sides(queue, program, polylines, options.max_gap);
    if (paired.sides.size() > kLongestUncutRow) {
        cut_long_rows(queue, program, paired);
    }

    const auto count = static_cast<std::uint32_t>(paired.sides.size());
    const auto joined = queue.buffer<Segment>(count);
    const auto kept = queue.buffer<std::uint32_t>(count);
    program.launch("join_sides", items(count), paired.sides, count, paired.partners,
                   options.max_gap_share, options.min_segment, joined, kept);
    const auto chosen = queue.buffer<std::uint32_t>(count);
    const std::uint32_t total = read_value(queue, compact(queue, kept, chosen));
    reuse_or_allocate(queue, reuse, total);
    program.launch("gather_segments", items(total), joined, chosen, total, reuse);
    return reuse;
}

} // namespace ocellus
