// The exact transform. cl/image/distance/exact/search.h describes the method.

#include "image/distance/exact/near_tables.h"
#include "image/distance/transform.hpp"
#include "primitives/batch.hpp"

namespace ocellus::detail {
namespace {

constexpr int kTilesPerLaunch = kPixelsPerLaunch / (kStripWidth * kTileRows);
/// Up to this height, a tile may as well look at every row.
constexpr int kRowsWithoutAnchors = 2 * kAnchorRows;

/// From `column` to the nearest set bit of `byte`, at most kNearReach.
int gap_in_byte(int byte, int column) {
    int gap = kNearReach;
    for (int bit = 0; bit < 8; ++bit) {
        gap = (byte >> bit & 1) != 0 ? std::min(gap, std::abs(column - bit)) : gap;
    }
    return gap;
}

std::vector<NearTables> near_tables() {
    const auto dense = [](int gap) { return static_cast<std::uint8_t>(std::min(gap * gap, 255)); };
    const auto near = [](int gap) {
        return static_cast<std::uint16_t>(std::min(gap * gap, kNearReach * kNearReach));
    };
    std::vector<NearTables> made(1);
    NearTables& tables = made.front();
    for (int byte = 0; byte < 256; ++byte) {
        for (int i = 0; i < kSquaresPerByte; ++i) {
            const int gap = gap_in_byte(byte, i - kByteMargin);
            tables.dense_bytes[byte][i] = dense(gap);
            tables.near_bytes[byte][i] = near(gap);
        }
    }
    for (int i = 0; i <= 2 * kMaxNearRise; ++i) {
        tables.rises[i] = near(i - kMaxNearRise) * 0x10001U;
    }
    for (int i = 0; i <= 2 * kMaxDenseGap; ++i) {
        tables.dense_gaps[i] = dense(i - kMaxDenseGap);
    }
    return made;
}

/// The strips that a window meets. They may run over the right edge.
struct StripRange {
    int first;
    int count;
};

StripRange strips_of(const Surface& surface, const Window& window) {
    const Rect cells =
        cells_of({window.x, window.y, window.width, window.height}, surface.size(), kStripWidth);
    return {cells.x, cells.width};
}

class Search {
public:
    Search(Queue& queue, const Surface& surface, const Sites& sites, const TransformTarget& target)
        : queue_(queue), surface_(surface), sites_(sites), target_(target), on_cpu_(on_cpu(queue)),
          strips_(strips_of(surface, target.window)) {}

    /// From a few anchors down to one every kAnchorRows rows, each level bounded by the last.
    void find_anchors() {
        const int height = surface_.space.height;
        if (height <= kRowsWithoutAnchors) {
            return;
        }
        const Program program =
            on_cpu_ ? tile_program()
                    : Program(queue_, "image/distance/exact/anchors_gpu.cl",
                              batch_defines(queue_, surface_.pictures, {{"COST", surface_.cost}}));
        const int branching = tuned(queue_, tuning_table::kAnchorBranching);
        int rows = kAnchorRows;
        while (height > rows * branching) {
            rows *= branching;
        }
        for (; rows >= kAnchorRows; rows /= branching) {
            const int count = (height - 1) / rows + 2;
            auto found = queue_.buffer<std::int32_t>(2 * Size{strips_.count, count}.area() *
                                                     surface_.pictures);
            launch(program, "find_anchors", groups_or_tasks(queue_, strips_.count, count), rows,
                   found);
            anchors_ = found;
            anchor_rows_ = rows;
        }
    }

    void solve_tiles() const {
        const Program program = tile_program();
        const Window& window = target_.window;
        const int end = ceil_div(window.y + window.height, kTileRows);
        // NVIDIA allows 65535 groups along y.
        const int band = std::clamp(kTilesPerLaunch / strips_.count, 1, 1 << 15);
        for (int first = window.y / kTileRows; first < end; first += band) {
            const int rows = std::min(band, end - first);
            const auto solve = [&](const Range& range, const auto&... own_arguments) {
                launch(program, "solve_tiles", range, first, strips_.count, window,
                       target_.distance, target_.squared, target_.nearest, own_arguments...);
            };
            if (on_cpu_) {
                solve(tasks(ceil_div(strips_.count, kStripsPerTask), rows),
                      table(queue_, "near tables", near_tables));
            } else {
                solve(groups(strips_.count, rows));
            }
        }
    }

private:
    Program tile_program() const {
        return {queue_, "image/distance/exact/search_*.cl",
                batch_defines(queue_, surface_.pictures,
                              {{"COST", surface_.cost}, {"NEAREST", !target_.nearest.empty()}}),
                kStripWidth};
    }

    template <class... Values>
    void launch(const Program& program, std::string_view kernel, const Range& range,
                const Values&... values) const {
        program.launch(kernel, for_each_of(surface_.pictures, range), surface_.space,
                       surface_.tables, sites_.bits, sites_.gaps, target_.wanted, strips_.first,
                       anchors_, anchor_rows_, values...);
    }

    Queue& queue_;
    const Surface& surface_;
    const Sites& sites_;
    const TransformTarget& target_;
    bool on_cpu_;
    StripRange strips_;
    Buffer<std::int32_t> anchors_;
    int anchor_rows_ = 0;
};

} // namespace

void search_sites(Queue& queue, const Surface& surface, const Sites& sites,
                  const TransformTarget& target) {
    Search search(queue, surface, sites, target);
    search.find_anchors();
    search.solve_tiles();
}

} // namespace ocellus::detail
