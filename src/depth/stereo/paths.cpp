// Aggregates costs along the paths, a band of rows at a time. Paths hand their totals on from band
// to band, so the result does not depend on the bands. For that the upward paths go first, alone.

#include "depth/stereo/stages.hpp"

#include <ocellus/error.hpp>

#include <limits>

namespace ocellus::detail {
namespace {

using Cells = Buffer<std::uint8_t>;

std::size_t row_cells(const Matching& matching) {
    return Size{matching.columns, matching.padded_cells}.area();
}

/// A GPU has a volume for each path, and a CPU one for each axis that crosses the rows.
std::size_t volume_row_bytes(const Queue& queue, const Matching& matching) {
    return row_cells(matching) * (on_cpu(queue) ? matching.axes - 1 : 2 * matching.axes);
}

int row_tasks(const Queue& queue, int rows) {
    return std::min(rows, tuning(queue).compute_units * tuning_table::kStereoRowTasksPerUnit);
}

/// All the memory that depends on the height of the bands.
class Bands {
public:
    Bands(Queue& queue, const Matching& matching, int rows)
        : height_(matching.height), rows_(rows), handovers_(count() + 1) {
        volumes = queue.buffer<std::uint8_t>(rows * volume_row_bytes(queue, matching));
        if (on_cpu(queue)) {
            row_costs = queue.buffer<std::uint8_t>(row_tasks(queue, rows) * row_cells(matching));
        }
        for (int band = 1; band < count(); ++band) {
            handovers_[band] =
                queue.buffer<std::uint8_t>(2 * (matching.axes - 1) * row_cells(matching));
        }
    }

    int count() const { return ceil_div(height_, rows_); }
    Band rows(int band) const { return {band * rows_, std::min(rows_, height_ - band * rows_)}; }
    /// Null at the picture's border.
    const Cells& above(int band) const { return handovers_[band]; }
    const Cells& below(int band) const { return handovers_[band + 1]; }

    Cells volumes;
    Cells row_costs; ///< Only on a CPU.

private:
    int height_;
    int rows_;
    std::vector<Cells> handovers_;
};

int most_band_rows(const Queue& queue, const Matching& matching) {
    const auto rows_in = [&](PerShape mebibytes) {
        const std::uint64_t bytes = std::min<std::uint64_t>(
            {std::uint64_t{1} * tuned(queue, mebibytes) << 20, tuning(queue).max_allocation_bytes,
             queue.context().device().memory_bytes / 3});
        return static_cast<int>(std::clamp<std::uint64_t>(bytes / volume_row_bytes(queue, matching),
                                                          1, matching.height));
    };
    const int rows = rows_in(tuning_table::kStereoWholeMebibytes);
    return rows == matching.height ? rows : rows_in(tuning_table::kStereoBandMebibytes);
}

/// Bands of even height, as few as the queue has memory for.
Bands allocate_bands(Queue& queue, const Matching& matching) {
    for (int most = most_band_rows(queue, matching);; most /= 2) {
        try {
            return {queue, matching, ceil_div(matching.height, ceil_div(matching.height, most))};
        } catch (const OutOfMemory&) {
            if (most == 1) {
                throw;
            }
        }
    }
}

void follow_on_gpu(Queue& queue, const Matching& matching, const Features& features,
                   const Bands& bands, const Winners& winners) {
    const Program paths(queue, "depth/stereo/gpu/paths.cl",
                        {{"PADDED_CELLS", matching.padded_cells}}, kCellSharers);
    const Program picking(queue, "depth/stereo/gpu/winners.cl", {},
                          tuning_table::kStereoPickingGroupSize);
    const int one_way = (matching.axes - 1) * (matching.columns / kBlockPixels - 1);
    const auto follow = [&](int band, int group_count, const Cells& volumes) {
        paths.launch("follow_paths", groups(group_count), matching, bands.rows(band), features.left,
                     features.right, features.penalties, bands.above(band), bands.below(band),
                     volumes);
    };
    for (int band = bands.count() - 1; band > 0; --band) {
        follow(band, one_way, {});
    }
    const int tiles = ceil_div(matching.width, kTileCells / matching.padded_cells);
    for (int band = 0; band < bands.count(); ++band) {
        const Band rows = bands.rows(band);
        follow(band, 2 * (one_way + rows.rows), bands.volumes);
        picking.launch("pick_winners", groups(tiles, rows.rows), matching, rows, bands.volumes,
                       winners.left, winners.bids);
    }
}

/// So that each compute unit gets as many strips as the others.
int lines_of_strip(const Queue& queue, const Matching& matching) {
    const int units = tuning(queue).compute_units;
    const int needed = ceil_div(matching.width, kStripCells / matching.padded_cells);
    const int strips =
        std::max(round_up(needed, units), units * tuning_table::kStereoStripsPerUnit);
    return ceil_div(matching.width, strips);
}

void follow_on_cpu(Queue& queue, const Matching& matching, const Features& features,
                   const Bands& bands, const Winners& winners) {
    const Program program(queue, "depth/stereo/cpu/paths.cl",
                          {{"PADDED_CELLS", matching.padded_cells}});
    const int strip_lines = lines_of_strip(queue, matching);
    const auto follow = [&](int band, const Cells& volumes) {
        program.launch("follow_lines",
                       tasks(ceil_div(matching.width, strip_lines), matching.axes - 1), matching,
                       bands.rows(band), strip_lines, features.left, features.right,
                       features.penalties, bands.above(band), bands.below(band), volumes);
    };
    for (int band = bands.count() - 1; band > 0; --band) {
        follow(band, {});
    }
    for (int band = 0; band < bands.count(); ++band) {
        const Band rows = bands.rows(band);
        follow(band, bands.volumes);
        program.launch("finish_rows", tasks(row_tasks(queue, rows.rows)), matching, rows,
                       features.left, features.right, features.penalties, bands.volumes,
                       bands.row_costs, winners.left, winners.bids);
    }
}

} // namespace

Winners find_winners(Queue& queue, const Matching& matching, const Features& features) {
    const Size size{matching.width, matching.height};
    Winners winners{queue.image<std::int32_t>(size), queue.image<std::int32_t>(size)};
    queue.fill(winners.bids, std::numeric_limits<std::int32_t>::max());
    const Bands bands = allocate_bands(queue, matching);
    (on_cpu(queue) ? follow_on_cpu : follow_on_gpu)(queue, matching, features, bands, winners);
    return winners;
}

} // namespace ocellus::detail
