#pragma once

// The queues that tests run on, and the data sets that some of them read.

#include <ocellus/queue.hpp>

#include <filesystem>

namespace ocellus::test {

/// On OCELLUS_DEVICE, in the shape that OCELLUS_TUNING or the device chooses. New memory is junk.
Queue& queue();
/// The same device in the shape named, for tests that compare the two.
Queue& queue(Tuning tuning);
/// Ends the queues while the driver is still loaded, and names the device if one was used.
void close_queues();

bool has_data();
/// A path under OCELLUS_DATA, for tests tagged [data]. Throws if it is not set.
std::filesystem::path data_path(const std::string& relative);

/// A new image that is a region of a larger one, so that it has an offset and a pitch.
template <class T> Image<T> padded_image(Queue& queue, Size size) {
    constexpr Rect kMargin{3, 2, 8, 3}; // left, top, both sides, top and bottom
    const auto whole = queue.image<T>({size.width + kMargin.width, size.height + kMargin.height});
    return Image<T>(whole.region({kMargin.x, kMargin.y, size.width, size.height}), whole.owner());
}

/// Uploads into a padded_image.
template <class T> auto upload_padded(Queue& queue, const HostView<T>& pixels) {
    auto image = padded_image<std::remove_const_t<T>>(queue, pixels.size());
    queue.upload(pixels, image);
    return image;
}

/// The pixels row by row, for comparing with ==.
template <class T> std::vector<T> pixels_of(Queue& queue, const ImageView<T>& image) {
    const HostImage<T> host = queue.download(image);
    return {host.begin(), host.end()};
}

} // namespace ocellus::test
