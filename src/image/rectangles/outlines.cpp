#include "image/rectangles/outlines.hpp"

namespace ocellus::detail::quads {

namespace {

// A side strays this share of its length from its chord at most. An octagon's would stray 0.2.
constexpr float kMostSag = 0.15F;
constexpr float kMostForeshortening = 3;
constexpr int kMostOpenSides = 2;
// So many of the most promising outlines are fitted.
constexpr int kFittedOutlines = 5;
// A point this far from a side is not on it.
constexpr float kTracedTolerance = 1.6F;

Float2 point_at(const TracedPoint* outline, int ray) {
    const TracedPoint& point = outline[static_cast<unsigned>(ray) % kRays];
    return {point.x, point.y};
}

/// A first look at an outline, which decides whether it is worth fitting.
struct Glance {
    explicit Glance(const TracedPoint* points) : outline(points) {
        constexpr float kRoughness = 2.5F;
        int seen = 0;
        int clean = 0;
        for (int ray = 0; ray < kRays; ++ray) {
            const Float2 point = point_at(outline, ray + 1);
            const Float2 back = point_at(outline, ray) - point;
            const Float2 on = point_at(outline, ray + 2) - point;
            const float turn = cross(on, back);
            const bool is_smooth = turn * turn < kRoughness * dot(on - back, on - back);
            const int lies = outline[(ray + 1) % kRays].lies;
            seen += static_cast<int>(lies != kOnBorder);
            clean += static_cast<int>(lies == kOnEdge) & static_cast<int>(is_smooth);
            area += 0.5F * cross(point, on);
            low = {std::min(low.x, point.x), std::min(low.y, point.y)};
            high = {std::max(high.x, point.x), std::max(high.y, point.y)};
        }
        const float share = static_cast<float>(clean) / static_cast<float>(std::max(seen, 1));
        if (share > 0.4F && 5 * seen > 2 * kRays && area > 0) {
            promise = share * share * share * std::sqrt(area);
        }
    }

    /// Most seeds in a page give the same outline.
    bool repeats(const Glance& other) const {
        constexpr float kNear = 5;
        return std::abs(area - other.area) < 0.015F * area && length(low - other.low) < kNear &&
               length(high - other.high) < kNear;
    }

    const TracedPoint* outline;
    float area = 0;
    Float2 low = {HUGE_VALF, HUGE_VALF};
    Float2 high = {0, 0};
    float promise = 0; ///< Large if it is large and runs smoothly along edges.
};

Corners corners_at(const TracedPoint* outline, const std::array<int, 4>& rays) {
    return {point_at(outline, rays[0]), point_at(outline, rays[1]), point_at(outline, rays[2]),
            point_at(outline, rays[3])};
}

/// The rays of the largest quad in an outline, in order. The last may be past kRays.
std::array<int, 4> find_corners(const TracedPoint* outline) {
    std::array<int, 4> best{};
    float largest = -1;
    for (const int start : {0, kRays / 8}) {
        std::array<int, 4> rays = {start, start + kRays / 4, start + kRays / 2,
                                   start + 3 * kRays / 4};
        for (int turn = 0; turn < 8; ++turn) {
            // Moves the second corner between its neighbours, and makes it the first.
            const Float2 from = point_at(outline, rays[0]);
            const Float2 diagonal = point_at(outline, rays[2]) - from;
            float farthest = 0;
            for (int ray = rays[0] + 1; ray < rays[2]; ++ray) {
                const float distance = cross(point_at(outline, ray) - from, diagonal);
                rays[1] = distance > farthest ? ray : rays[1];
                farthest = std::max(distance, farthest);
            }
            rays = {rays[1], rays[2], rays[3], rays[0] + kRays};
        }
        const float area = area_of(corners_at(outline, rays));
        if (area > largest) {
            largest = area;
            best = rays;
        }
    }
    return best;
}

/// The picture's top, right, bottom or left border, clockwise.
Curve border_of(const PaperMap& map, std::size_t side) {
    const Float2 far = map.extent - Float2{0.5F, 0.5F};
    const Corners corners = {{{-0.5F, -0.5F}, {far.x, -0.5F}, far, {-0.5F, far.y}}};
    Curve border = Curve::straight(corners[side], corners[(side + 1) % 4]);
    border.is_open = true;
    return border;
}

std::size_t nearest_border(const PaperMap& map, Float2 point) {
    const std::array gaps = {point.y, map.extent.x - point.x, map.extent.y - point.y, point.x};
    return std::min_element(gaps.begin(), gaps.end()) - gaps.begin();
}

/// The border that a point reaches first.
std::size_t border_ahead(const PaperMap& map, Float2 point, Float2 heading) {
    const float across = heading.x > 0 ? map.extent.x - point.x : point.x;
    const float down = heading.y > 0 ? map.extent.y - point.y : point.y;
    if (across * std::abs(heading.y) < down * std::abs(heading.x)) {
        return heading.x > 0 ? 1 : 3;
    }
    return heading.y > 0 ? 2 : 0;
}

Curve fit_side(const TracedPoint* outline, int first, int last, const PaperMap& map) {
    std::vector<Float2> points;
    points.reserve(last - first);
    std::array<int, 4> on_border{};
    for (int ray = first + 1; ray < last; ++ray) {
        if (outline[ray % kRays].lies == kOnBorder) {
            ++on_border[nearest_border(map, point_at(outline, ray))];
        } else {
            points.push_back(point_at(outline, ray));
        }
    }
    const auto most = std::max_element(on_border.begin(), on_border.end());
    return 2 * *most > last - first ? border_of(map, most - on_border.begin())
                                    : fit_curve(points, point_at(outline, first),
                                                point_at(outline, last), kTracedTolerance);
}

bool has_page_shape(const Rim& rim, float min_side) {
    for (std::size_t side = 0; side < 4; ++side) {
        const float span = chord_length(rim[side]);
        const bool is_cut = rim[(side + 1) % 4].is_open || rim[(side + 3) % 4].is_open;
        if (span < min_side || rim[side].sag() > kMostSag * span ||
            (!is_cut && span > kMostForeshortening * chord_length(rim[(side + 2) % 4]))) {
            return false;
        }
    }
    return count_open(rim) <= kMostOpenSides;
}

} // namespace

std::vector<Rim> rims_of(const std::vector<TracedPoint>& outlines, const PaperMap& map,
                         float min_side) {
    std::vector<Rim> rims;
    std::vector<Glance> glances;
    for (std::size_t first = 0; first < outlines.size(); first += kRays) {
        glances.emplace_back(&outlines[first]);
    }
    std::stable_sort(glances.begin(), glances.end(),
                     [](const Glance& a, const Glance& b) { return a.promise > b.promise; });
    int fitted = 0;
    for (auto it = glances.begin();
         it != glances.end() && it->promise > 0 && fitted < kFittedOutlines; ++it) {
        if (std::any_of(glances.begin(), it,
                        [&](const Glance& other) { return it->repeats(other); })) {
            continue;
        }
        const TracedPoint* outline = it->outline;
        const std::array<int, 4> rays = find_corners(outline);
        const float area = area_of(corners_at(outline, rays));
        if (it->area < 0.78F * area || it->area > 1.25F * area) {
            continue;
        }
        ++fitted;
        Rim rim;
        for (std::size_t side = 0; side < 4; ++side) {
            rim[side] =
                fit_side(outline, rays[side], side < 3 ? rays[side + 1] : rays[0] + kRays, map);
        }
        if (join_corners(rim) && has_page_shape(rim, min_side)) {
            rims.push_back(rim);
        }
    }
    return rims;
}

std::optional<Rim> opened(Rim rim, std::size_t side, const PaperMap& map) {
    const Float2 heading =
        rim[(side + 3) % 4].direction_at(1) - rim[(side + 1) % 4].direction_at(0);
    rim[side] = border_of(map, border_ahead(map, rim[side].at(0.5F), heading));
    return join_corners(rim) && has_page_shape(rim, 0) ? std::optional(rim) : std::nullopt;
}

} // namespace ocellus::detail::quads
