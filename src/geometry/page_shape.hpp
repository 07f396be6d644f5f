// The shape in space of a page that is bent, or that the picture's border cuts off.
#pragma once

#include "geometry/quad.hpp"

namespace ocellus::detail {

class PageShape {
public:
    using Sides = std::array<std::vector<Float2>, 4>;

    /// The quad's corners are convex and clockwise. If they are not on its outline, somebody has
    /// corrected them, and they alone count. Without a camera, the lens is the usual one.
    PageShape(const Quad& quad, Size size, const std::optional<Intrinsics>& camera);

    /// The quad's, except that an open side opposite a closed one is turned about one of its ends,
    /// outward, to make a rectangle.
    const Corners& corners() const { return corners_; }

    bool is_bent() const { return !bends_[0].empty() || !bends_[1].empty(); }

    /// The aspect ratio of the page laid flat, over that of its corners.
    double stretch() const { return lengths_[0] / lengths_[1]; }

    /// The pixels of a grid of `cells` by `cells` over the page laid flat, row by row.
    std::vector<Float2> mesh(int cells) const;

private:
    /// Where a straight line of the page, from one side to the opposite one, appears in the unit
    /// square of the corners.
    struct Ruling {
        double place = 0; ///< Along the two sides.
        double from = 0;  ///< 0 and 1 if the page is flat.
        double to = 1;
        double distance = 0; ///< From the first ruling, over the paper.
    };
    using Bend = std::vector<Ruling>;

    void close_open_side(const std::array<bool, 4>& is_open);
    void measure_bends(const Sides& inner, const std::array<bool, 4>& is_open);
    /// The ruling at a share of the paper's length.
    Ruling ruling_at(std::size_t axis, double share) const;

    Intrinsics camera_;
    Corners corners_;
    std::array<Bend, 2> bends_; ///< Across the width and down the height; empty where it is flat.
    std::array<double, 2> lengths_ = {1, 1};
};

} // namespace ocellus::detail
