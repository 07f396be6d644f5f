// The stage that both front ends feed: from linked points to contiguous chains.
#pragma once

#include <ocellus/polylines.hpp>

namespace ocellus::detail {

/// Four laps of the longest loop must be counted in 31 bits.
constexpr std::size_t kMaxPoints = (std::size_t{1} << 29) - 1;

/// The indices of a point's two neighbours along its chain, in either order, or -1. `int2` in a
/// kernel. Links are mutual, and no point names itself or the same neighbour twice.
struct Links {
    std::int32_t one = -1;
    std::int32_t other = -1;
};

/// What a front end hands over: up to kMaxPoints points in raster order. A pixel may appear more
/// than once.
struct LinkedPoints {
    Size size;
    Buffer<EdgePoint> points; ///< `float4` in a kernel.
    Buffer<Links> links;
    /// One per point. A chain is kept only if one of its points is not 0. Empty keeps all.
    Buffer<std::uint8_t> strong;
    /// One per point, or empty. A chain whose ends are both not 0 is kept however short it is.
    Buffer<std::uint8_t> junctions;
};

/// Orders the points along their links and drops the chains of fewer than `min_length` points.
/// Chains come in the order of their lowest strong points. A loop starts there and leaves through
/// link `one`; an open chain starts at the end with the lower index. Waits for the sizes.
Edges order_chains(Queue& queue, const LinkedPoints& linked, int min_length, Edges reuse);

/// Like `edges`, but down to the border of white paper on a white desk. The picture is not empty.
Edges faint_edges(Queue& queue, const PictureView& picture);

} // namespace ocellus::detail
