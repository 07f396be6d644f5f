#include "volume/edt/transform.hpp"

#include <cstring>

namespace ocellus::detail::edt {
namespace {

/// One launch sweeps at most this many voxels, to stay clear of a watchdog.
constexpr std::size_t kVoxelsPerLaunch = 1 << 26;
/// POCL compiles a kernel again for a wider grid.
constexpr std::size_t kTasksPerLaunch = 1 << 15;

/// Into how many parts to cut a step that needs `scratch` bytes for all of the volume, beside the
/// `held` ones. Together they stay within 7 bytes a voxel, unless padding has taken nearly all.
std::size_t part_count(const Queue& queue, Size3 size, std::size_t held, std::size_t scratch) {
    constexpr std::size_t kBytesPerVoxel = 7;
    constexpr std::size_t kNegligibleBytes = 1 << 16;
    const std::size_t allowed = kBytesPerVoxel * size.voxels();
    const std::size_t room =
        std::max({allowed - std::min(allowed, held), held / 8, kNegligibleBytes});
    return std::max(
        ceil_div(scratch, room),
        ceil_div(size.voxels(), tuned_for_all_units(queue, tuning_table::kSlabVoxelsPerUnit)));
}

/// The cost of each number of steps from -`middle` to `middle`.
Buffer<float> rises_table(Queue& queue, float weight, int middle) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, &weight, sizeof(bits));
    return table(queue, "rises " + std::to_string(bits) + ' ' + std::to_string(middle), [&] {
        std::vector<float> rises(2 * middle + 1);
        for (int steps = -middle; steps <= middle; ++steps) {
            rises[middle + steps] =
                weight * (static_cast<float>(steps) * static_cast<float>(steps));
        }
        return rises;
    });
}

/// The part of `volume` from (0, y, z) on; nothing if it is empty itself.
template <class T> VolumeView<T> part_of(const VolumeView<T>& volume, int y, int z, Size3 size) {
    return volume.empty() ? VolumeView<T>() : volume.region(0, y, z, size);
}

} // namespace

template <class Voxel>
Transform<Voxel>::Transform(Queue& queue, const VolumeDistanceOptions& options)
    : queue_(queue), options_(options), metric_(options), strip_lanes_(on_cpu(queue) ? 16 : 32),
      item_lanes_(on_cpu(queue) ? strip_lanes_ : 1), prepare_(queue, "volume/edt/prepare.cl",
                                                              {{"STRIP_LANES", strip_lanes_},
                                                               {"ITEM_LANES", item_lanes_},
                                                               {"LABELS", kHasLabels},
                                                               {"NEAREST", options.nearest}}) {}

template <class Voxel>
void Transform<Voxel>::run(const VolumeView<Voxel>& voxels, const VolumeDistances& result) const {
    const Size3 size = voxels.size();
    if (size.depth == 1) {
        sweep_slices(voxels, {kWritesDistances, {}, result.distance, result.nearest});
        return;
    }
    const Strips stack = allocate(lines_of(size, true));
    const std::size_t held = stack.costs.size() * sizeof(float);
    // For each voxel: a cost, a byte of words for each axis that has any, and a site.
    const std::size_t padded =
        Size3{stack.lines.across * strip_lanes_, round_up(size.height, kFilledRows), size.depth}
            .voxels();
    const std::size_t border_bytes = needs_borders() ? padded : 0;
    const std::size_t site_bytes = options_.nearest ? size.voxels() * sizeof(std::int32_t) : 0;

    const std::size_t slabs =
        part_count(queue_, size, held, padded * (sizeof(float) + 1) + border_bytes + site_bytes);
    in_parts(size.depth, size.depth / slabs, [&](int z, std::size_t slices) {
        const Size3 slab{size.width, size.height, static_cast<int>(slices)};
        sweep_slices(voxels.region(0, 0, z, slab),
                     {kWritesLines, stack, {}, part_of(result.nearest, 0, z, slab)}, z);
    });
    const std::size_t row_costs = stack.costs.size() / size.height;
    const std::size_t bands = part_count(queue_, size, held, border_bytes + site_bytes);
    in_parts(size.height, size.height / bands, [&](int y, std::size_t rows) {
        const Size3 band{size.width, static_cast<int>(rows), size.depth};
        sweep_band({lines_of(band, true), stack.costs.slice(y * row_costs, rows * row_costs), y,
                    size.height},
                   voxels.region(0, y, 0, band),
                   {kWritesDistances,
                    {},
                    result.distance.region(0, y, 0, band),
                    part_of(result.nearest, y, 0, band)});
    });
}

template <class Voxel>
void Transform<Voxel>::sweep_slices(const VolumeView<Voxel>& voxels, const Target& target,
                                    int first_slice) const {
    const Volume<std::int32_t> columns(queue_, options_.nearest ? voxels.size() : Size3{});
    const Strips strips = measure_rows(voxels, columns);
    Sweep along_y{};
    along_y.lines = strips.lines;
    along_y.first_slice = first_slice;
    along_y.weight = metric_.weight_y;
    along_y.index_step = voxels.size().width;
    sweep(along_y, strips.costs.view(), voxels, columns, target);
}

template <class Voxel>
void Transform<Voxel>::sweep_stack(const VolumeView<Voxel>& voxels, int first_row, int height,
                                   const VolumeDistances& result) const {
    const Strips stack = allocate(lines_of(result.distance.size(), true));
    prepare_.launch("gather_lines",
                    items_for(stack.lines, round_up(stack.lines.length, kStep) / kChunk),
                    result.distance, stack.lines, stack.costs);
    sweep_band({stack.lines, stack.costs, first_row, height}, voxels,
               {kWritesDistances, {}, result.distance, result.nearest});
}

template <class Voxel> Lines Transform<Voxel>::lines_of(Size3 size, bool along_z) const {
    Lines lines{};
    lines.along_z = along_z ? 1 : 0;
    lines.length = along_z ? size.depth : size.height;
    lines.width = size.width;

    // An odd pitch spreads neighbouring strips over the sets of a CPU's cache.
    lines.pitch =
        round_up(lines.length, along_z ? int{kStep} : int{kFilledRows}) + (on_cpu(queue_) ? 1 : 0);
    lines.words = ceil_div(lines.length, kWord);
    lines.across = ceil_div(size.width, strip_lanes_);
    lines.strips = lines.across * (along_z ? size.height : size.depth);
    return lines;
}

template <class Voxel> Strips Transform<Voxel>::allocate(const Lines& lines) const {
    return {lines, queue_.buffer<float>(Size{lines.strips, lines.pitch}.area() * strip_lanes_)};
}

template <class Voxel> Range Transform<Voxel>::items_for(const Lines& lines, int parts) const {
    return items(Size{lines.strips, parts}.area() * (strip_lanes_ / item_lanes_));
}

template <class Voxel>
auto Transform<Voxel>::link(Buffer<std::int32_t> marks, int lanes, int words) const -> Words {
    const std::size_t count = marks.size();
    Words linked{std::move(marks), queue_.buffer<float>(count), queue_.buffer<float>(count)};
    const auto lines = static_cast<std::uint32_t>(count / words);
    prepare_.launch("link_words", items(lines), linked.marks, lines,
                    static_cast<std::uint32_t>(lanes), words, linked.before, linked.after);
    return linked;
}

template <class Voxel>
auto Transform<Voxel>::words_along(const Lines& lines, const VolumeView<Voxel>& voxels) const
    -> Words {
    auto marks = queue_.buffer<std::int32_t>(Size{lines.strips, lines.words}.area() * strip_lanes_);
    prepare_.launch("mark_lines", items_for(lines, lines.words), voxels, lines, options_.invert,
                    marks);
    return link(std::move(marks), strip_lanes_, lines.words);
}

template <class Voxel>
Strips Transform<Voxel>::measure_rows(const VolumeView<Voxel>& voxels,
                                      const VolumeView<std::int32_t>& columns) const {
    const Size3 size = voxels.size();
    const Lines lines = lines_of(size, false);
    const int words = lines.across * strip_lanes_ / kWord;
    const int padded_rows = round_up(size.height, kFilledRows);
    auto marks = queue_.buffer<std::int32_t>(Size3{words, padded_rows, size.depth}.voxels());
    prepare_.launch("mark_rows", items(marks.size()), voxels, size, options_.invert, words,
                    padded_rows, marks);
    const Words rows = link(std::move(marks), padded_rows, words);
    Strips strips = allocate(lines);
    prepare_.launch("measure_rows", items_for(lines, ceil_div(size.height, kFilledRows)),
                    rows.marks, rows.before, rows.after, words, lines, metric_.weight_x,
                    metric_.ceiling, options_.signed_distance, strips.costs, columns);
    return strips;
}

template <class Voxel>
void Transform<Voxel>::sweep_band(const Band& band, const VolumeView<Voxel>& voxels,
                                  const Target& target) const {
    Sweep along_z{};
    along_z.lines = band.lines;
    along_z.weight = metric_.weight_z;
    // The sweep overwrites the sites that it looks up.
    const Size3 size = target.sites.size();
    const Volume<std::int32_t> within_slices(queue_, size);
    if (options_.nearest) {
        prepare_.launch("copy_sites", items_for(band.lines, round_up(size.depth, kStep) / kChunk),
                        target.sites, band.lines, within_slices);
        along_z.index_step = size.width * band.volume_height;
        along_z.first_index = size.width * band.first_row;
    }
    sweep(along_z, band.costs, voxels, within_slices, target);
}

template <class Voxel>
void Transform<Voxel>::sweep(Sweep sweep, const BufferView<float>& costs,
                             const VolumeView<Voxel>& voxels,
                             const VolumeView<std::int32_t>& earlier, const Target& target) const {
    const int tile = tuned(queue_, tuning_table::kSweepTile);
    const Program program(queue_, "volume/edt/sweep.cl",
                          {{"STRIP_LANES", strip_lanes_},
                           {"ITEM_LANES", item_lanes_},
                           {"TILE", tile},
                           {"BORDERS", needs_borders()},
                           {"NEAREST", options_.nearest}},
                          tuned(queue_, tuning_table::kSweepGroupSize));
    const Lines& lines = sweep.lines;
    const int segment =
        std::max(std::min(tuned(queue_, tuning_table::kLeastSweepSegment), lines.length),
                 ceil_div(lines.length, tuned(queue_, tuning_table::kMostSweepSegments)));
    sweep.levels = bits_for(ceil_div(segment, tile));
    sweep.segments = ceil_div(lines.length, tile << sweep.levels);
    sweep.rises_middle = sweep.segments * (tile << sweep.levels) + kChunk;
    sweep.next = target.next.lines;
    sweep.scale = metric_.scale;
    sweep.writes = target.writes;
    const Buffer<float> rises = rises_table(queue_, sweep.weight, sweep.rises_middle);
    const Words words = needs_borders() ? words_along(lines, voxels) : Words();

    const std::size_t strip_items = sweep.segments * strip_lanes_ / item_lanes_;
    const std::size_t most_strips =
        std::min(kVoxelsPerLaunch / Size{lines.length, strip_lanes_}.area(),
                 kTasksPerLaunch * program.group_size() / strip_items);
    in_parts(lines.strips, most_strips, [&](int first, std::size_t strips) {
        program.launch("sweep_lines", groups(ceil_div(strips * strip_items, program.group_size())),
                       sweep, first, first + static_cast<int>(strips), costs, rises, words.marks,
                       words.before, words.after, target.next.costs, target.values, earlier,
                       target.sites);
    });
}

template class Transform<std::uint8_t>;
template class Transform<std::int32_t>;

} // namespace ocellus::detail::edt
