#pragma once

// The distance transform beneath every operation of the family. Sites come as a plane of bits:
// Surface::plane_words() words, whose padding is zero.

#include "voronoi/surface.hpp"

namespace ocellus::detail {

/// What a transform writes. The images have the window's size; the last two may be left empty.
struct TransformTarget {
    Window window{};
    ImageView<float> distance;
    ImageView<std::int64_t> squared;
    ImageView<std::int32_t> nearest;
    /// A plane of bits. If there is one, only its pixels are sure to be written.
    Buffer<std::uint32_t> wanted;
};

/// The zero pixels of `mask`, or with `invert` the others.
Buffer<std::uint32_t> pack_sites(Queue& queue, const Surface& surface,
                                 const ImageView<std::uint8_t>& mask, bool invert);

void search_sites(Queue& queue, const Surface& surface, const Buffer<std::uint32_t>& sites,
                  const TransformTarget& target);
void flood_sites(Queue& queue, const Surface& surface, const Buffer<std::uint32_t>& sites,
                 const TransformTarget& target);

inline void transform(Queue& queue, const Surface& surface, DistanceMethod method,
                      const Buffer<std::uint32_t>& sites, const TransformTarget& target) {
    (method == DistanceMethod::Exact ? search_sites : flood_sites)(queue, surface, sites, target);
}

} // namespace ocellus::detail
