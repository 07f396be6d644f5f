#pragma once

// Photographs of rectangular sheets whose corners, shape and pose are known exactly.

#include "scenes/random.hpp"
#include "scenes/scene.hpp"

#include <ocellus/rectangles.hpp>

namespace ocellus::scenes {

/// A flat rectangle of width 1 in the camera's frame.
struct Sheet {
    Vec3 center = {0, 0, 2};
    Vec3 across = {1, 0, 0};
    Vec3 down = {0, 1, 0};
    double height = 1;
    Rgb8 color = {240, 238, 230};
    double rounding = 0; ///< The radius of the corners.
    double fold = 0;     ///< How much of the two sides at the first corner is cut off.
    bool printed = false;

    /// The point at shares of the width and the height from the first corner.
    Vec3 at(double x, double y) const {
        return center + across * (x - 0.5) + down * (height * (y - 0.5));
    }
    /// The rectangle between shares of this one's width and height.
    Sheet part(double left, double top, double right, double bottom) const;
};

/// An ideal camera with a 64 degree view along the longer side.
Intrinsics phone_camera(Size size);

Corners corners_of(const Sheet& sheet, const Intrinsics& camera);

/// Tilted by up to 40 degrees, turned by up to 30, and well within the picture.
Sheet random_sheet(Random& random, const Intrinsics& camera, Size size);

/// Paints with anti-aliasing, through the camera's lens.
void paint_sheet(const HostView<Rgb8>& picture, const Sheet& sheet, const Intrinsics& camera);

enum class Backdrop { Plain, Wood, Stripes, Gravel };

/// Unevenly lit, and darker than paper.
HostImage<Rgb8> backdrop(Random& random, Size size, Backdrop kind);

/// Paints a line with round ends: a pen, a finger, or a disc if the ends coincide.
void paint_stick(const HostView<Rgb8>& picture, Float2 from, Float2 to, double radius, Rgb8 color);

/// Strews sticks and discs over the picture.
void paint_clutter(const HostView<Rgb8>& picture, Random& random, int count);

/// The greatest distance between matching corners, whichever corner comes first.
double corner_error(const Corners& found, const Corners& truth);

} // namespace ocellus::scenes
