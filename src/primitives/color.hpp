#pragma once

#include <ocellus/queue.hpp>

#include <cstdint>

namespace ocellus::detail {

/// CIE Lab (D65) of an sRGB picture. From a word's low byte up: 2.55 L, a + 128, b + 128, and 1.
/// Where `mask`, if there is one, is 0, the whole word is 0. The same on every device.
Image<std::uint32_t> to_lab(Queue& queue, const PictureView& picture,
                            const ImageView<std::uint8_t>& mask = {});

} // namespace ocellus::detail
