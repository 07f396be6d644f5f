// A camera on its side or upside down, and the part of its picture that is to be left out.
#pragma once

#include "depth/maps/depth_source.hpp"

#include <ocellus/freespace.hpp>

namespace ocellus::detail::freespace {

/// The quarter turns, 0 to 3, that leave at most 45 degrees of `roll`.
int quarter_turns(double roll);

/// What is left of `roll` after those turns.
double remaining_roll(double roll);

/// A depth map and its camera, turned upright and masked. With nothing to do it makes no copy.
class UprightDepth {
public:
    UprightDepth(Queue& queue, const DepthView& depth, const Intrinsics& camera, int turns,
                 const ImageView<std::uint8_t>& mask);

    const DepthView& depth() const { return depth_; }
    const Intrinsics& camera() const { return camera_; }

private:
    std::shared_ptr<void> owner_;
    DepthView depth_;
    Intrinsics camera_;
};

/// From the upright picture to the camera's own.
void turn_back(Queue& queue, const ImageView<std::uint8_t>& upright, int turns,
               const ImageView<std::uint8_t>& own);
void turn_back(Queue& queue, const Buffer<Ground>& ground, int turns);

} // namespace ocellus::detail::freespace
