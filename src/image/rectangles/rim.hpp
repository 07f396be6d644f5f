// The four sides of a page as curves, and their fit to points on its edge. Lengths are in pixels of
// the reduced picture.
#pragma once

#include <ocellus/rectangles.hpp>

#include <algorithm>
#include <cmath>

namespace ocellus::detail::quads {

inline Float2 operator+(Float2 a, Float2 b) {
    return {a.x + b.x, a.y + b.y};
}
inline Float2 operator-(Float2 a, Float2 b) {
    return {a.x - b.x, a.y - b.y};
}
inline Float2 operator*(float factor, Float2 a) {
    return {factor * a.x, factor * a.y};
}
inline float dot(Float2 a, Float2 b) {
    return a.x * b.x + a.y * b.y;
}
inline float cross(Float2 a, Float2 b) {
    return a.x * b.y - a.y * b.x;
}
inline float length(Float2 a) {
    return std::sqrt(dot(a, a));
}
inline Float2 unit(Float2 a) {
    return 1 / std::max(length(a), 1e-6F) * a;
}
/// As the picture is shown. The page lies on the right of its sides.
inline Float2 right_of(Float2 direction) {
    return {-direction.y, direction.x};
}

/// A side, from one corner to the next.
struct Curve {
    /// A fold in halves, thirds or quarters falls on a knot.
    static constexpr int kPieces = 12;

    static Curve straight(Float2 from, Float2 to);

    Float2 start() const { return knots.front(); }
    Float2 end() const { return knots.back(); }
    /// `share` is from 0 to 1.
    Float2 at(float share) const;
    Float2 direction_at(float share) const;
    /// The greatest distance from the chord.
    float sag() const;

    std::array<Float2, kPieces + 1> knots{};
    /// The share of the points that it was fitted to which lie on it.
    float support = 1;
    /// The sum of the changes of its slope.
    float turning = 0;
    bool is_bent = false;
    /// It is the picture's border.
    bool is_open = false;
};

/// Clockwise.
using Rim = std::array<Curve, 4>;

/// A line if that explains the points, else a curve with few bends. It ends abreast of `from` and
/// `to`. Points farther than `tolerance` from it, as on a finger or in a tear, have little say.
Curve fit_curve(const std::vector<Float2>& points, Float2 from, Float2 to, float tolerance);

/// Moves the sides' ends to where they meet. False if that gives no convex, clockwise corners.
bool join_corners(Rim& rim);

inline int count_open(const Rim& rim) {
    return static_cast<int>(
        std::count_if(rim.begin(), rim.end(), [](const Curve& side) { return side.is_open; }));
}

inline int count_bent(const Rim& rim) {
    return static_cast<int>(
        std::count_if(rim.begin(), rim.end(), [](const Curve& side) { return side.is_bent; }));
}

inline float chord_length(const Curve& side) {
    return length(side.end() - side.start());
}

Corners corners_of(const Rim& rim);
float area_of(const Corners& corners);
/// The area that two convex quads have in common.
float common_area(const Corners& a, const Corners& b);

} // namespace ocellus::detail::quads
