#include "primitives/range.hpp"
#include "runtime/operation.hpp"

#include <ocellus/polylines.hpp>

namespace ocellus {

Image<std::uint8_t> binarize_drawing(Queue& queue, const PictureView& picture,
                                     Image<std::uint8_t> reuse) {
    // A run is long enough for its atomics to cost little beside its reads.
    constexpr int kRunLength = 256;
    constexpr std::size_t kSummaryWords = 3;
    const Picture pixels = detail::fitted(queue, picture);
    const Size size = picture.size();
    detail::reuse_or_allocate(queue, reuse, size);
    if (size.empty()) {
        return reuse;
    }
    const detail::Program program(queue, "image/drawings/binarize.cl",
                                  detail::picture_defines(picture.format()));
    const auto summary = detail::zeros<std::uint32_t>(queue, kSummaryWords);
    const auto runs = detail::items(Size{detail::ceil_div(size.width, kRunLength), size.height});
    program.launch("find_grey_range", runs, pixels, size, kRunLength, summary);
    program.launch("count_light_pixels", runs, pixels, size, kRunLength, summary);
    program.launch("mark_lines", detail::items(size), pixels, size, summary, reuse);
    return reuse;
}

} // namespace ocellus
