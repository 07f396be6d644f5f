#include "image/rectangles/rim.hpp"

#include <algorithm>

namespace ocellus::detail::quads {

namespace {

constexpr int kPieces = Curve::kPieces;
constexpr int kKnots = kPieces + 1;
// A line that has this share of the points needs no second look, and one that has this share of a
// curve's points is preferred to it.
constexpr float kStraightShare = 0.9F;
// The cost of bending, against that of missing points. A fold is worth it, and a finger is not.
constexpr float kStiffness = 0.012F;
// A curve whose slope changes by more than this in all goes round something that is not paper.
constexpr float kMostTurning = 2.5F;

// Here x is the share of the way along the chord, and y the distance to its right.
using Stations = std::vector<Float2>;
using Offsets = std::array<float, kKnots>;

struct Place {
    int piece;
    float share;
};

Place place_of(float share) {
    const int piece = static_cast<int>(std::clamp(share * kPieces, 0.0F, kPieces - 1.0F));
    return {piece, share * kPieces - piece};
}

float residual(const Offsets& offsets, Float2 station) {
    const auto [piece, share] = place_of(station.x);
    return station.y - offsets[piece] - share * (offsets[piece + 1] - offsets[piece]);
}

float share_within(const Offsets& offsets, const Stations& stations, float tolerance) {
    const auto is_near = [&](Float2 it) { return std::abs(residual(offsets, it)) < tolerance; };
    return static_cast<float>(std::count_if(stations.begin(), stations.end(), is_near)) /
           static_cast<float>(stations.size());
}

struct Line {
    float offset = 0;
    float slope = 0;

    float residual(Float2 station) const { return station.y - offset - slope * station.x; }
};

/// Of the chord and some lines through two stations, that of the least truncated error.
Line best_trial(const Stations& stations, float tolerance) {
    constexpr std::size_t kTrials = 8;
    const auto cost = [&](Line line) {
        float sum = 0;
        for (const Float2 station : stations) {
            sum += std::min(std::abs(line.residual(station)), tolerance);
        }
        return sum;
    };
    Line best;
    float least = cost(best);
    const std::size_t span = stations.size() * 2 / 5;
    for (std::size_t trial = 0; trial < kTrials; ++trial) {
        const std::size_t first = (2 * trial + 1) * (stations.size() - span) / (2 * kTrials);
        const Float2 a = stations[first];
        const Float2 b = stations[first + span];
        const float slope = (b.y - a.y) / std::max(b.x - a.x, 0.01F);
        const Line line = {a.y - slope * a.x, slope};
        if (const float own = cost(line); own < least) {
            least = own;
            best = line;
        }
    }
    return best;
}

Offsets fit_line(const Stations& stations, float tolerance) {
    Line line = best_trial(stations, tolerance);
    for (const float reach : {2 * tolerance, tolerance}) {
        std::array<float, 3> powers{};
        Float2 products{};
        for (const Float2 station : stations) {
            const float error = line.residual(station);
            const float weight = std::max(1 - error * error / (reach * reach), 0.0F);
            powers = {powers[0] + weight, powers[1] + weight * station.x,
                      powers[2] + weight * station.x * station.x};
            products = products + weight * error * Float2{1, station.x};
        }
        const float determinant = powers[0] * powers[2] - powers[1] * powers[1];
        if (determinant > 0.01F) {
            const float turn = (powers[0] * products.y - powers[1] * products.x) / determinant;
            line = {line.offset + (products.x - turn * powers[1]) / powers[0], line.slope + turn};
        }
    }
    Offsets offsets{};
    for (int knot = 0; knot < kKnots; ++knot) {
        offsets[knot] = line.offset + line.slope * knot / kPieces;
    }
    return offsets;
}

/// Normal equations in which each term ties up to three neighbouring knots.
class BandedEquations {
public:
    template <std::size_t Count>
    void add(int first, const std::array<double, Count>& factors, double target, double weight) {
        for (std::size_t i = 0; i < Count; ++i) {
            right_[first + i] += weight * factors[i] * target;
            for (std::size_t j = i; j < Count; ++j) {
                rows_[first + i][j - i] += weight * factors[i] * factors[j];
            }
        }
    }

    Offsets solve() {
        for (int knot = 0; knot < kKnots; ++knot) {
            auto& row = rows_[knot];
            row[0] = 1 / (row[0] + 1e-9);
            for (int below = 1; below < 3; ++below) {
                right_[knot + below] -= row[below] * row[0] * right_[knot];
                for (int j = below; j < 3; ++j) {
                    rows_[knot + below][j - below] -= row[below] * row[0] * row[j];
                }
            }
        }
        Offsets offsets{};
        for (int knot = kKnots - 1; knot >= 0; --knot) {
            const auto& row = rows_[knot];
            right_[knot] =
                (right_[knot] - row[1] * right_[knot + 1] - row[2] * right_[knot + 2]) * row[0];
            offsets[knot] = static_cast<float>(right_[knot]);
        }
        return offsets;
    }

private:
    std::array<std::array<double, 3>, kKnots + 2> rows_{}; ///< From the diagonal rightward.
    std::array<double, kKnots + 2> right_{};
};

/// L1 trend filtering by reweighted least squares, with ever less regard for distant stations.
Offsets fit_spline(const Stations& stations, float tolerance) {
    Offsets offsets{};
    for (const float reach : {40.0F, 8.0F, 4.0F, 2.0F, 1.0F, 1.0F}) {
        const float scale = reach * tolerance;
        BandedEquations equations;
        for (const Float2 station : stations) {
            const float error = residual(offsets, station) / scale;
            const auto [piece, share] = place_of(station.x);
            equations.add<2>(piece, {1 - share, share}, station.y, 1 / (1 + error * error));
        }
        const float stiffness = kStiffness * std::min(reach, 4.0F) * tolerance * stations.size();
        for (int knot = 0; knot + 2 < kKnots; ++knot) {
            const float bend = offsets[knot] - 2 * offsets[knot + 1] + offsets[knot + 2];
            equations.add<3>(knot, {1, -2, 1}, 0, stiffness / (std::abs(bend) + 0.3F * tolerance));
        }
        offsets = equations.solve();
    }
    return offsets;
}

/// The sum of the changes of slope along a chord of that length.
float turning_of(const Offsets& offsets, float span) {
    float sum = 0;
    for (int knot = 0; knot + 2 < kKnots; ++knot) {
        sum += std::abs(offsets[knot] - 2 * offsets[knot + 1] + offsets[knot + 2]);
    }
    return sum * kPieces / span;
}

} // namespace

Curve Curve::straight(Float2 from, Float2 to) {
    Curve curve;
    for (int knot = 0; knot < kPieces; ++knot) {
        curve.knots[knot] = from + static_cast<float>(knot) / kPieces * (to - from);
    }
    curve.knots.back() = to;
    return curve;
}

Float2 Curve::at(float share) const {
    const Place place = place_of(share);
    return knots[place.piece] + place.share * (knots[place.piece + 1] - knots[place.piece]);
}

Float2 Curve::direction_at(float share) const {
    const int piece = place_of(share).piece;
    return unit(knots[piece + 1] - knots[piece]);
}

float Curve::sag() const {
    const Float2 along = unit(end() - start());
    float most = 0;
    for (const Float2 knot : knots) {
        most = std::max(most, std::abs(cross(along, knot - start())));
    }
    return most;
}

Curve fit_curve(const std::vector<Float2>& points, Float2 from, Float2 to, float tolerance) {
    constexpr std::size_t kLeastPoints = 5;
    Curve curve = Curve::straight(from, to);
    const float span = length(to - from);
    if (points.size() < kLeastPoints || span < 1) {
        curve.support = 0;
        return curve;
    }
    const Float2 along = unit(to - from);
    Stations stations(points.size());
    std::transform(points.begin(), points.end(), stations.begin(), [&](Float2 point) {
        return Float2{dot(along, point - from) / span, cross(along, point - from)};
    });
    Offsets offsets = fit_line(stations, tolerance);
    curve.support = share_within(offsets, stations, tolerance);
    if (curve.support < kStraightShare) {
        const Offsets bent = fit_spline(stations, tolerance);
        const float support = share_within(bent, stations, tolerance);
        const float turning = turning_of(bent, span);
        if (curve.support < kStraightShare * support && turning < kMostTurning) {
            offsets = bent;
            curve.support = support;
            curve.turning = turning;
            curve.is_bent = true;
        }
    }
    for (int knot = 0; knot < kKnots; ++knot) {
        curve.knots[knot] = curve.knots[knot] + offsets[knot] * right_of(along);
    }
    return curve;
}

bool join_corners(Rim& rim) {
    constexpr float kLeastSine = 0.4F;
    Corners corners{};
    for (std::size_t side = 0; side < 4; ++side) {
        const Curve& before = rim[(side + 3) % 4];
        const Float2 arriving = before.direction_at(1);
        const Float2 leaving = rim[side].direction_at(0);
        const float sine = cross(arriving, leaving);
        if (!(sine > kLeastSine)) {
            return false;
        }
        corners[side] =
            before.end() + cross(rim[side].start() - before.end(), leaving) / sine * arriving;
    }
    for (std::size_t side = 0; side < 4; ++side) {
        const Float2 from = corners[side];
        const Float2 to = corners[(side + 1) % 4];
        if (!(cross(unit(to - from), unit(corners[(side + 2) % 4] - to)) > kLeastSine)) {
            return false;
        }
        // The knots are spread evenly between the new ends.
        const Curve old = rim[side];
        const Float2 chord = old.end() - old.start();
        const float first = dot(from - old.start(), chord) / dot(chord, chord);
        const float last = dot(to - old.start(), chord) / dot(chord, chord);
        if (!(first < last)) {
            return false;
        }
        for (int knot = 1; knot < kPieces; ++knot) {
            rim[side].knots[knot] = old.at(first + (last - first) * knot / kPieces);
        }
        rim[side].knots.front() = from;
        rim[side].knots.back() = to;
    }
    return true;
}

Corners corners_of(const Rim& rim) {
    return {rim[0].start(), rim[1].start(), rim[2].start(), rim[3].start()};
}

float area_of(const Corners& corners) {
    return 0.5F * cross(corners[2] - corners[0], corners[3] - corners[1]);
}

// Sutherland and Hodgman's clipping.
float common_area(const Corners& a, const Corners& b) {
    std::vector<Float2> polygon(a.begin(), a.end());
    std::vector<Float2> clipped;
    for (std::size_t side = 0; side < 4; ++side) {
        const auto depth = [&](Float2 at) {
            return cross(b[(side + 1) % 4] - b[side], at - b[side]);
        };
        clipped.clear();
        for (std::size_t i = 0; i < polygon.size(); ++i) {
            const Float2 from = polygon[i];
            const Float2 to = polygon[(i + 1) % polygon.size()];
            if (depth(from) > 0) {
                clipped.push_back(from);
            }
            if ((depth(from) > 0) != (depth(to) > 0)) {
                clipped.push_back(from + depth(from) / (depth(from) - depth(to)) * (to - from));
            }
        }
        polygon.swap(clipped);
    }
    float area = 0;
    for (std::size_t i = 2; i < polygon.size(); ++i) {
        area += 0.5F * cross(polygon[i - 1] - polygon[0], polygon[i] - polygon[0]);
    }
    return area;
}

} // namespace ocellus::detail::quads
