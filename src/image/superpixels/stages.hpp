#pragma once

// The stages of superpixels(), in the order in which they run.

#include "primitives/batch.hpp"

#include <ocellus/superpixels.hpp>

namespace ocellus::detail::clustering {

#include "image/superpixels/parameters.h"

constexpr std::string_view kOperation = "superpixels";

/// The caller's images. `points` and `normals` are empty without depth. With more than one of
/// `pictures`, this and all that follows is a stack, which has no depth and no mask.
struct Inputs {
    PictureView picture;
    ImageView<Float3> points;
    ImageView<Float3> normals;
    int pictures = 1;

    Size size() const { return size_in_stack(picture.size(), pictures); }
    bool has_depth() const { return !points.empty(); }
};

/// The pixels as cl/image/superpixels/features.h packs them. `geometry` is empty without depth.
struct PackedPixels {
    Image<std::uint32_t> colors;
    Image<std::uint32_t> geometry;

    bool has_depth() const { return !geometry.empty(); }
};

/// Of a cluster: see cl/image/superpixels/features.h.
struct Features {
    Float4 color;
    Float4 geometry;
};

/// Of a label: see cl/image/superpixels/bounds.h.
struct Bounds {
    std::int32_t left, top, negated_right, negated_bottom;
};

/// What the clustering leaves besides each pixel's cluster.
struct Clusters {
    Grid grid;
    Weights weights;
    Buffer<Features> center_features;
    /// -1 for each cluster, for connect() to fill in: clearing it there would cost a launch.
    Buffer<std::int32_t> kept;
};

/// What connectivity leaves besides each pixel's label.
struct Regions {
    /// At least one per label; those beyond the count are empty.
    Buffer<Bounds> bounds;
    /// The number of labels of each picture.
    Buffer<std::uint32_t> count;
    /// Of the grid that they came from.
    double cell_side;

    /// The bounds that each picture has.
    std::uint32_t most() const { return static_cast<std::uint32_t>(bounds.size() / count.size()); }
};

/// Each picture has the same number of records, of which those beyond its count are zeros.
struct Records {
    Buffer<Superpixel> regions;
    Buffer<SuperpixelSurface> surfaces;
    std::vector<std::uint32_t> counts;
};

// superpixels.cpp

/// All the stages, for pictures that are not empty.
Records run_stages(Queue& queue, Inputs inputs, const SuperpixelOptions& options,
                   const ImageView<std::int32_t>& labels);

// options.cpp

void check_request(const SuperpixelOptions& options, Size size, bool has_depth);
/// `included_share` is the share of the pixels that options.count refers to.
Grid make_grid(Size size, const SuperpixelOptions& options, double included_share = 1);
/// The side of the square with a cell's mean area.
double cell_side(const Grid& grid);
Weights clustering_weights(const Grid& grid, const SuperpixelOptions& options, bool has_depth);
Weights refinement_weights(const Grid& grid, const SuperpixelOptions& options, bool has_depth);
NaspWeights nasp_weights(const Grid& grid, const NaspSigmas& sigmas);

inline int cell_count(const Grid& grid) {
    return grid.x.cells * grid.y.cells;
}

// cluster.cpp

PackedPixels pack_features(Queue& queue, const Inputs& inputs, const SuperpixelOptions& options);
/// Waits for the share of the pixels that are not left out.
double included_share(Queue& queue, const PackedPixels& features);
/// Writes each pixel's cluster, the index of its cell in `grid`, or kNoSuperpixel.
Clusters cluster(Queue& queue, const Inputs& inputs, const PackedPixels& features, const Grid& grid,
                 const SuperpixelOptions& options, const ImageView<std::int32_t>& chosen);

// connect.cpp

/// Turns the clusters in `labels` into connected superpixels, numbered in the raster order of their
/// kept pieces. Waits only if `has_gaps`: if some pixels may have no cluster.
Regions connect(Queue& queue, const Clusters& clusters, bool has_gaps,
                const ImageView<std::int32_t>& labels);
void clear_bounds(Queue& queue, const Buffer<Bounds>& bounds);

// refine.cpp

/// Moves borders in `labels`, and keeps the bounds exact.
void refine(Queue& queue, const PackedPixels& features, const Weights& weights,
            const ImageView<std::int32_t>& labels, const Regions& regions);

// measure.cpp

/// Waits for the counts.
Records measure(Queue& queue, const Inputs& inputs, SuperpixelUpdate update, const Regions& regions,
                const ImageView<std::int32_t>& labels);

} // namespace ocellus::detail::clustering
