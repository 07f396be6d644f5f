// The exact transform. cl/voronoi/search.h describes the method.

#include "voronoi/transform.hpp"

namespace ocellus::detail {
namespace {

/// One launch solves at most this many tiles, 67 million pixels, to stay clear of a watchdog.
constexpr int kTilesPerLaunch = 1 << 17;
/// Up to this height, a tile may as well look at every row.
constexpr int kRowsWithoutAnchors = 2 * kAnchorRows;

/// The 2176 anchors of a 4096x4096 image then just fill a large GPU.
constexpr int kAnchorGroupSize = 128;

/// How many rows a work-item of find_gaps takes.
int rows_per_item(const Queue& queue) {
    return shape(queue) == Shape::Cpu ? kTileRows : 1;
}

Program pack_program(Queue& queue) {
    // Small groups spread the few work-items of find_gaps over the whole device.
    return {queue, "voronoi/pack.cl", {{"ROWS", rows_per_item(queue)}}, 32};
}

Buffer<std::int32_t> find_gaps(Queue& queue, const Surface& surface,
                               const Buffer<std::uint32_t>& sites) {
    auto gaps = queue.buffer<std::int32_t>(2 * surface.plane_words());
    const Program program = pack_program(queue);
    const int rows_per_group = rows_per_item(queue) * program.group_size();
    program.launch("find_gaps", groups(ceil_div(surface.space.height, rows_per_group), 2),
                   surface.space, sites, gaps);
    return gaps;
}

/// The strips that a window meets. They may run over the right edge.
struct StripRange {
    int first;
    int count;
};

StripRange strips_of(const Space& space, const Window& window) {
    const int first = window.x / kStripWidth;
    const int end = window.x + window.width;
    const int end_strip = end <= space.width
                              ? ceil_div(end, kStripWidth)
                              : space.strips + ceil_div(end - space.width, kStripWidth);
    return {first, std::min(end_strip - first, space.strips)};
}

class Search {
public:
    Search(Queue& queue, const Surface& surface, const Buffer<std::uint32_t>& sites,
           const TransformTarget& target)
        : queue_(queue), surface_(surface), sites_(sites), target_(target),
          on_cpu_(shape(queue) == Shape::Cpu), strips_(strips_of(surface.space, target.window)),
          gaps_(find_gaps(queue, surface, sites)) {}

    /// From a few anchors down to one every kAnchorRows rows, each level bounded by the last.
    void find_anchors() {
        const int height = surface_.space.height;
        if (height <= kRowsWithoutAnchors) {
            return;
        }
        const Program program = on_cpu_ ? tile_program()
                                        : Program(queue_, "voronoi/anchors_gpu.cl",
                                                  {{"COST", surface_.cost}}, kAnchorGroupSize);
        // More levels mean less work, but a GPU pays more for their launches than it saves.
        const int branching = on_cpu_ ? 4 : 16;
        int rows = kAnchorRows;
        while (height > rows * branching) {
            rows *= branching;
        }
        for (; rows >= kAnchorRows; rows /= branching) {
            const int count = (height - 1) / rows + 2;
            auto found = queue_.buffer<std::int32_t>(2 * Size{strips_.count, count}.area());
            launch(program, "find_anchors",
                   on_cpu_ ? tasks(strips_.count, count) : groups(strips_.count, count), rows,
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
            launch(program, "solve_tiles",
                   on_cpu_ ? tasks(ceil_div(strips_.count, kStripsPerTask), rows)
                           : groups(strips_.count, rows),
                   target_.wanted, first, strips_.count, window, target_.distance, target_.squared,
                   target_.nearest);
        }
    }

private:
    Program tile_program() const {
        return {queue_,
                on_cpu_ ? "voronoi/search_cpu.cl" : "voronoi/search_gpu.cl",
                {{"COST", surface_.cost}, {"NEAREST", !target_.nearest.empty()}},
                kStripWidth};
    }

    template <class... Values>
    void launch(const Program& program, std::string_view kernel, const Range& range,
                const Values&... values) const {
        program.launch(kernel, range, surface_.space, surface_.tables, sites_, gaps_, strips_.first,
                       anchors_, anchor_rows_, values...);
    }

    Queue& queue_;
    const Surface& surface_;
    const Buffer<std::uint32_t>& sites_;
    const TransformTarget& target_;
    bool on_cpu_;
    StripRange strips_;
    Buffer<std::int32_t> gaps_;
    Buffer<std::int32_t> anchors_;
    int anchor_rows_ = 0;
};

} // namespace

Buffer<std::uint32_t> pack_sites(Queue& queue, const Surface& surface,
                                 const ImageView<std::uint8_t>& mask, bool invert) {
    const Space& space = surface.space;
    auto sites = queue.buffer<std::uint32_t>(surface.plane_words());
    const Program program = pack_program(queue);
    if (shape(queue) == Shape::Cpu) {
        program.launch("pack_rows", tasks(space.strip_pitch / kTileRows), mask, space, invert,
                       sites);
    } else {
        program.launch(
            "pack_words",
            items(Size{space.strips * kRowsPerSector, space.strip_pitch / kRowsPerSector}), mask,
            space, invert, sites);
    }
    return sites;
}

void search_sites(Queue& queue, const Surface& surface, const Buffer<std::uint32_t>& sites,
                  const TransformTarget& target) {
    Search search(queue, surface, sites, target);
    search.find_anchors();
    search.solve_tiles();
}

} // namespace ocellus::detail
