// Removes a lens's distortion from a whole picture.
#pragma once

#include <ocellus/camera.hpp>
#include <ocellus/queue.hpp>

namespace ocellus::detail {

/// What an ideal camera in the same place would see.
struct PinholePicture {
    Picture picture;
    Intrinsics camera;
};

/// Covers the whole picture, up to 65 degrees from the axis. Does not wait.
PinholePicture undistort_picture(Queue& queue, const PictureView& picture,
                                 const Intrinsics& camera);

} // namespace ocellus::detail
