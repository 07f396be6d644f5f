#pragma once

// Many pictures of one size through one set of launches, so that small ones fill a GPU. Each result
// equals that of the single call. Pictures that lie one below the other in a buffer, as the slices
// of a Volume do, are read in place, and others are copied together first. A batch that is ragged,
// or has 2^31 pixels or more, is refused.

#include <ocellus/distance.hpp>
#include <ocellus/superpixels.hpp>
#include <ocellus/volume.hpp>

#include <vector>

namespace ocellus {

struct SuperpixelBatch {
    /// Slice i has the labels of picture i.
    Volume<std::int32_t> labels;
    /// Row i has the counts[i] records of picture i, and then records of zeros.
    Image<Superpixel> regions;
    std::vector<int> counts;

    /// The result of one picture, as superpixel_graph takes it. It shares the labels.
    OCELLUS_API Superpixels picture(Queue& queue, int number) const;
};

/// `masks` is empty, or has one for each picture in place of options.mask. Pictures with a mask, or
/// of more than 2304 rows, go one by one. Waits for the counts.
OCELLUS_API SuperpixelBatch batch_superpixels(
    Queue& queue, const std::vector<PictureView>& pictures, const SuperpixelOptions& options = {},
    const std::vector<ImageView<std::uint8_t>>& masks = {}, SuperpixelBatch reuse = {});

/// Slice i of each is that image of Distances for mask i.
struct DistanceBatch {
    Volume<float> distance;
    Volume<std::int32_t> nearest;
    Volume<std::int64_t> squared;
};

/// With jump flooding the masks go one by one. Does not wait.
OCELLUS_API DistanceBatch
batch_distance_transform(Queue& queue, const std::vector<ImageView<std::uint8_t>>& masks,
                         const DistanceOptions& options = {}, DistanceBatch reuse = {});

} // namespace ocellus
