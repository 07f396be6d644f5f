// Edges, polylines and straight segments of a picture or a line drawing.
//
//     const auto outlines = ocellus::polylines(queue, picture);
//     const auto lines = ocellus::segments(queue, outlines);
//
// Positions are in pixels, with (0, 0) at the centre of the top-left pixel. Contrast is a share of
// the full range: black to white is 1. Every result is the same on every run and every device, and
// an empty input gives an empty result. The calls that return lists wait to learn their sizes.
#pragma once

#include <ocellus/option_table.hpp>
#include <ocellus/queue.hpp>

#include <cstdint>

namespace ocellus {

/// Where an edge crosses a pixel. Rounding the position gives the pixel.
struct EdgePoint {
    float x = 0;
    float y = 0;
    /// Across the edge, towards the lighter side. Its length is the contrast of a sharp step that
    /// is as steep (root mean square over the channels). Zero for the points of a drawing.
    float gradient_x = 0;
    float gradient_y = 0;
};

/// Consecutive entries of a list: the points of one chain, or the vertices of one polyline.
struct Path {
    std::int32_t first = 0;
    std::int32_t count = 0;
    /// 1 if the last entry leads back to the first, which is not repeated.
    std::int32_t closed = 0;
};

/// Ordered chains of edge points, without branches. Chains of the caller's own work too, if they
/// are not empty and follow one another through all the points.
struct Edges {
    Size size;                ///< Of the picture.
    Buffer<EdgePoint> points; ///< Chain after chain.
    Buffer<Path> chains;      ///< Into `points`, roughly from the top of the picture down.
};

struct EdgeOptions {
    /// A chain must reach this contrast somewhere, and is followed down to half of it.
    /// 0 chooses it from the picture's noise.
    float min_contrast = 0;
    /// Chains of fewer pixels are dropped.
    int min_length = 8;
};
OCELLUS_API OptionTable option_table(EdgeOptions& options);

/// Finds sub-pixel edges in all colour channels and links them into chains. Alpha is ignored.
OCELLUS_API Edges edges(Queue& queue, const PictureView& picture, const EdgeOptions& options = {},
                        Edges reuse = {});

struct DrawingOptions {
    /// Line ends that face each other across one empty pixel are joined, unless this is set.
    bool keep_gaps = false;
    /// Chains of fewer pixels are dropped. The default loses none, and a chain between two
    /// junctions always stays.
    int min_length = 1;
};
OCELLUS_API OptionTable option_table(DrawingOptions& options);

/// What tells a drawing's ink from its ground.
struct InkThreshold {
    enum Rule {
        /// Halfway between the darkest and the lightest if the ground is even, else Adaptive.
        Auto,
        /// A tenth darker, or on a dark ground lighter, than the ground around the pixel.
        Adaptive,
        /// At `level`.
        Fixed,
    };

    InkThreshold(Rule chosen) : rule(chosen) {} // NOLINT(google-explicit-constructor)
    explicit InkThreshold(double grey) : rule(Fixed), level(grey) {}

    Rule rule;
    /// From 0 for black to 255 for white, whatever the picture's depth.
    double level = 127.5;
};

/// The lines of a scanned, photographed or rendered drawing, for trace_drawing: 255 on ink and 0
/// elsewhere. Where one threshold splits all pixels, the fewer, or at a tie the light ones, are the
/// ink. Alpha is ignored. Does not wait.
OCELLUS_API Image<std::uint8_t> binarize_drawing(Queue& queue, const PictureView& picture,
                                                 InkThreshold threshold,
                                                 Image<std::uint8_t> reuse = {});
/// The same with InkThreshold::Auto.
OCELLUS_API Image<std::uint8_t> binarize_drawing(Queue& queue, const PictureView& picture,
                                                 Image<std::uint8_t> reuse = {});

/// Thins the non-zero pixels of a binary edge map or line drawing and follows them into chains.
/// Chains end at junctions, and a junction's pixel belongs to every chain that meets there.
OCELLUS_API Edges trace_drawing(Queue& queue, const ImageView<std::uint8_t>& drawing,
                                const DrawingOptions& options = {}, Edges reuse = {});

/// Draws the chains: 255 at their pixels and 0 elsewhere. Does not wait.
OCELLUS_API Image<std::uint8_t> edge_map(Queue& queue, const Edges& edges,
                                         Image<std::uint8_t> reuse = {});

/// One polyline for each chain.
struct Polylines {
    Edges edges;             ///< The chains: `paths[i]` stands for `edges.chains[i]`.
    Buffer<Float2> vertices; ///< Polyline after polyline.
    Buffer<Path> paths;      ///< Into `vertices`.
    /// For each vertex, the entry of `edges.points` at which the side that leaves it begins.
    Buffer<std::int32_t> vertex_points;
};

struct PolylineOptions {
    /// No point of a chain lies farther than this from its side of the polyline, in pixels.
    float tolerance = 1;
    /// How a picture's edges are found. Unused when the chains are given.
    EdgeOptions edges;
};
OCELLUS_API OptionTable option_table(PolylineOptions& options);

/// Simplifies chains to the tolerance, fits each side to its points by least squares, and puts the
/// vertices where the sides meet. The ends of a drawing's chains stay, so that junctions hold.
/// To simplify a result again, copy its edges, which shares them, before moving it into `reuse`.
OCELLUS_API Polylines polylines(Queue& queue, const Edges& edges,
                                const PolylineOptions& options = {}, Polylines reuse = {});

/// The polylines of a picture's edges.
OCELLUS_API Polylines polylines(Queue& queue, const PictureView& picture,
                                const PolylineOptions& options = {}, Polylines reuse = {});

/// A straight edge. Walking from 1 to 2, its lighter side is on the right as the picture is shown.
struct Segment {
    float x1 = 0;
    float y1 = 0;
    float x2 = 0;
    float y2 = 0;
    /// The mean contrast along it, with gaps counting as 0 and a drawing's lines as 1.
    float strength = 0;
};

struct SegmentOptions {
    /// Shorter segments are dropped, in pixels.
    float min_segment = 10;
    /// The widest gap that is bridged between two pieces of one line, in pixels: 0 to 256.
    float max_gap = 10;
    /// A segment's gaps add up to no more than this share of its pieces. Raise it for dashed lines.
    float max_gap_share = 0.1F;
};
OCELLUS_API OptionTable option_table(SegmentOptions& options);

/// Joins the sides of polylines that lie on one straight line, across gaps and junctions.
OCELLUS_API Buffer<Segment> segments(Queue& queue, const Polylines& polylines,
                                     const SegmentOptions& options = {},
                                     Buffer<Segment> reuse = {});

} // namespace ocellus
