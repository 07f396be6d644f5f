#pragma once

// The distance transform beneath every operation of the family.

#include "image/distance/surface.hpp"

namespace ocellus::detail {

/// One launch finds the sites of at most this many pixels, to stay clear of a watchdog.
constexpr int kPixelsPerLaunch = 1 << 26;

/// What a transform writes. The images have the window's size; the last two may be left empty.
struct TransformTarget {
    Window window{};
    ImageView<float> distance;
    ImageView<std::int64_t> squared;
    ImageView<std::int32_t> nearest;
    /// A plane of bits. If there is one, only its pixels are sure to be written.
    Buffer<std::uint32_t> wanted;
};

/// The planes of cl/image/distance/strip.h, each of Surface::plane_words() words.
struct Sites {
    Buffer<std::uint32_t> bits;
    Buffer<std::int32_t> gaps;
};

/// The zero pixels of `mask`, or with `invert` the others.
Sites sites_of_mask(Queue& queue, const Surface& surface, const ImageView<std::uint8_t>& mask,
                    bool invert = false);
/// The padding of `bits` must be zero.
Sites sites_of_plane(Queue& queue, const Surface& surface, const Buffer<std::uint32_t>& bits);

void search_sites(Queue& queue, const Surface& surface, const Sites& sites,
                  const TransformTarget& target);
void flood_sites(Queue& queue, const Surface& surface, const Sites& sites,
                 const TransformTarget& target);

inline void transform(Queue& queue, const Surface& surface, DistanceMethod method,
                      const Sites& sites, const TransformTarget& target) {
    (method == DistanceMethod::Exact ? search_sites : flood_sites)(queue, surface, sites, target);
}

} // namespace ocellus::detail
