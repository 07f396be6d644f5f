#pragma once

#include <ocellus/volume.hpp>

namespace ocellus::test {

/// A new volume that is a region of a larger one, so that it has an offset and both pitches.
template <class T> Volume<T> padded_volume(Queue& queue, Size3 size) {
    const Volume<T> whole(queue, {size.width + 5, size.height + 3, size.depth + 1});
    return Volume<T>(whole.region(3, 2, 1, size), whole.owner());
}

/// Uploads into a padded_volume.
template <class T> Volume<T> upload_padded(Queue& queue, const std::vector<T>& voxels, Size3 size) {
    auto volume = padded_volume<T>(queue, size);
    for (int z = 0; z < size.depth; ++z) {
        queue.upload(HostView<const T>(&voxels[z * size.slice().area()], size.slice()),
                     volume.slice(z));
    }
    return volume;
}

} // namespace ocellus::test
