#include "depth/stereo/stages.hpp"
#include "primitives/pictures.hpp"

#include <cmath>

namespace ocellus {
namespace detail {
namespace {

/// The widest LaneProgram reads and writes this many pixels at once.
constexpr int kMostLanes = 8;

Matching matching_for(const Queue& queue, Size size, const StereoOptions& options) {
    Matching matching{};
    matching.width = size.width;
    matching.height = size.height;
    matching.columns = round_up(size.width + 2 * kMargin, kMostLanes);
    matching.min_disparity = options.min_disparity;
    matching.cells = options.max_disparity - options.min_disparity;
    matching.padded_cells =
        round_up(matching.cells, on_cpu(queue) ? int{kWidestVector} : 4 * kCellSharers);
    matching.axes = options.paths / 2;
    matching.small_penalty = options.small_penalty;
    matching.large_penalty = options.large_penalty;
    matching.uniqueness = static_cast<int>(std::lround(options.uniqueness * kUniquenessSteps));
    matching.left_right_tolerance = options.left_right_tolerance;
    return matching;
}

/// The result of smooth_matches in cl/depth/stereo/filter.cl, which may be wider than the picture.
Image<std::int32_t> match(Queue& queue, const Matching& matching, const Features& features) {
    const Winners winners = find_winners(queue, matching, features);
    const int width = round_up(matching.width, kMostLanes);
    const auto matches = queue.image<std::int32_t>({width + kMostLanes, matching.height});
    auto smoothed = queue.image<std::int32_t>({width, matching.height});
    const LaneProgram program(queue, "depth/stereo/filter.cl");
    program.launch("check_winners", program.covering(matches.width(), matching.height), matching,
                   winners.left, winners.bids, features.textures, matches.width(), matches);
    program.launch("smooth_matches", program.covering(width, matching.height), matching, matches,
                   smoothed);
    return smoothed;
}

void remove_speckles(Queue& queue, const ImageView<std::int32_t>& smoothed,
                     const StereoOptions& options, const ImageView<float>& disparity) {
    const Size size = disparity.size();
    const auto parents = queue.buffer<std::int32_t>(size.area() + 1);
    const auto tallies = queue.buffer<std::int32_t>(size.area() + 1);
    const int range = static_cast<int>(options.speckle_range * kFineSteps);
    const Size tiles = grid_over(size, kPatchTile);
    Program(queue, "depth/stereo/speckles/tiles.cl", {},
            tuned(queue, tuning_table::kPatchTileGroupSize))
        .launch("find_tile_patches", groups(tiles.width, tiles.height), smoothed, size, range,
                options.speckle_size, parents, tallies);
    const Program program(queue, "depth/stereo/speckles/patches.cl");
    program.launch("join_tiles", items(2 * kPatchTile * tiles.width, tiles.height), smoothed, size,
                   range, parents);
    program.launch("tally_patches", items(size), size, options.speckle_size, parents, tallies);
    program.launch("write_disparity", items(size), smoothed, size, options.speckle_size,
                   options.min_disparity, parents, tallies, disparity);
}

} // namespace
} // namespace detail

Image<float> stereo(Queue& queue, const PictureView& left, const PictureView& right,
                    const StereoOptions& options, Image<float> reuse) {
    validate(options);
    detail::check_pair_sizes("stereo", left.size(), right.size());
    detail::reuse_or_allocate(queue, reuse, left.size());
    if (!left.empty()) {
        const detail::Matching matching = detail::matching_for(queue, left.size(), options);
        const detail::Features features =
            detail::describe_pair(queue, matching, detail::make_grey(queue, left, right));
        detail::remove_speckles(queue, detail::match(queue, matching, features), options, reuse);
    }
    return reuse;
}

} // namespace ocellus
