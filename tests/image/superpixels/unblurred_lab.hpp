#pragma once

#include "image/superpixels/stages.hpp"
#include "scenes/image_checks.hpp"
#include "support/device.hpp"

namespace ocellus::test {

/// The library's colour word for each pixel. Masked pixels between them keep the blur away.
template <class Pixel>
HostImage<std::uint32_t> unblurred_lab(Queue& queue, const HostImage<Pixel>& picture) {
    const Size wide{2 * picture.width() - 1, 2 * picture.height() - 1};
    const HostImage<Pixel> spread(wide);
    const HostImage<std::uint8_t> mask(wide);
    for_each_pixel(wide, [&](int x, int y) {
        spread(x, y) = picture(x / 2, y / 2);
        mask(x, y) = x % 2 == 0 && y % 2 == 0 ? 1 : 0;
    });
    const auto device_mask = upload_padded(queue, mask);
    SuperpixelOptions options;
    options.mask = device_mask;
    const auto packed = queue.download(
        detail::clustering::pack_features(queue, {upload_padded(queue, spread), {}, {}}, options)
            .colors);
    HostImage<std::uint32_t> lab(picture.size());
    for_each_pixel(lab.size(), [&](int x, int y) { lab(x, y) = packed(2 * x, 2 * y); });
    return lab;
}

} // namespace ocellus::test
