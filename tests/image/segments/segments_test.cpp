#include "catch.hpp"
#include "image/polylines/outlines.hpp"

#include <cmath>

namespace ocellus::test {
namespace {

/// The longest first.
std::vector<Segment> sorted_segments(const Polylines& outlines, const SegmentOptions& options) {
    std::vector<Segment> found = queue().download(segments(queue(), outlines, options));
    std::sort(found.begin(), found.end(),
              [](const Segment& a, const Segment& b) { return length(a) > length(b); });
    return found;
}

std::vector<Segment> segments_of(const HostImage<Rgb8>& picture,
                                 const SegmentOptions& options = {}) {
    return sorted_segments(polylines(queue(), queue().upload(picture)), options);
}

/// The segments of a drawing of straight strokes, each from (x, y) to (z, w).
std::vector<Segment> segments_of(const std::vector<Float4>& strokes,
                                 const SegmentOptions& options) {
    constexpr int kSteps = 8;
    std::vector<EdgePoint> points;
    std::vector<Path> chains;
    for (const Float4 stroke : strokes) {
        chains.push_back({static_cast<int>(points.size()), kSteps + 1, 0});
        for (int step = 0; step <= kSteps; ++step) {
            const float share = static_cast<float>(step) / kSteps;
            points.push_back({stroke.x + share * (stroke.z - stroke.x),
                              stroke.y + share * (stroke.w - stroke.y), 0, 0});
        }
    }
    const Edges given{{2000, 2000}, queue().upload(points), queue().upload(chains)};
    return sorted_segments(polylines(queue(), given), options);
}

TEST_CASE("each side of a box is a segment with the lighter side on its right", "[small]") {
    const Polygon corners = box(5.5F, 4.5F, 29.5F, 20.5F);
    const auto found = segments_of(picture_of({36, 26}, corners, {202, 202, 202}, {100, 100, 100}));
    REQUIRE(found.size() == 4);
    for (const Segment segment : found) {
        CHECK(worst_corner({{segment.x1, segment.y1}, {segment.x2, segment.y2}}, corners) < 0.1);
        const float center_on_right = (segment.x2 - segment.x1) * (12 - segment.y1) -
                                      (segment.y2 - segment.y1) * (17 - segment.x1);
        CHECK(center_on_right > 0);
        CHECK(segment.strength == Approx(0.4).epsilon(0.1));
    }
}

TEST_CASE("an edge is one segment across an occlusion and a change of background") {
    HostImage<Rgb8> picture({300, 80}, {230, 230, 230});
    paint_polygon(picture, box(200, -1, 301, 81), {20, 20, 20});
    paint_polygon(picture, {{-1, 30}, {301, 50}, {301, 81}, {-1, 81}}, {125, 125, 125});
    paint_polygon(picture, box(98, -1, 103, 81), {250, 20, 20});

    const Segment whole = segments_of(picture).at(0);
    CHECK(length(whole) > 297);
    CHECK(distance_to_side({whole.x1, whole.y1}, {-1, 30}, {301, 50}) < 0.2);
    CHECK(distance_to_side({whole.x2, whole.y2}, {-1, 30}, {301, 50}) < 0.2);
    CHECK(length(segments_of(picture, {10, 3}).at(0)) < 200);
}

TEST_CASE("strokes are joined only if they are in line and near enough") {
    const Float4 first{0, 10, 50, 10};
    const auto count_with = [&](Float4 second) { return segments_of({first, second}, {}).size(); };
    CHECK(count_with({59, 10, 110, 10}) == 1);
    CHECK(count_with({110, 10, 59, 10}) == 1);
    CHECK(count_with({61, 10, 210, 10}) == 2);
    CHECK(count_with({55, 14, 110, 14}) == 2);
    CHECK(count_with({55, 10, 110, 17}) == 2);
    CHECK(count_with({50, 11, 0, 11}) == 2);
    CHECK(count_with({200, 10, 209, 10}) == 1); // too short to be a segment
}

TEST_CASE("a dashed line is one segment if gaps may make up that much of it") {
    std::vector<Float4> dashes;
    for (int i = 0; i < 90; ++i) {
        const auto start = static_cast<float>(i * 37 % 90 * 20);
        dashes.push_back({start, 5, start + 15, 5});
    }
    CHECK(segments_of(dashes, {}).size() == dashes.size());
    const auto joined = segments_of(dashes, {10, 10, 0.5F});
    REQUIRE(joined.size() == 1);
    CHECK(length(joined[0]) == Approx(1795));
    CHECK(joined[0].strength == Approx(0.75).epsilon(0.01));
}

TEST_CASE("a dashed circle is neither lost nor straightened") {
    constexpr double kRadius = 900;
    constexpr int kDashes = 400;
    const auto on_circle = [&](double place) {
        const double angle = 2 * std::acos(-1.0) * place / kDashes;
        return Float2{static_cast<float>(1000 + kRadius * std::cos(angle)),
                      static_cast<float>(1000 + kRadius * std::sin(angle))};
    };
    std::vector<Float4> dashes;
    dashes.reserve(kDashes);
    for (int i = 0; i < kDashes; ++i) {
        dashes.push_back(
            {on_circle(i).x, on_circle(i).y, on_circle(i + 0.95).x, on_circle(i + 0.95).y});
    }
    const auto found = segments_of(dashes, {});
    double total = 0;
    for (const Segment segment : found) {
        total += length(segment);
        CHECK(std::hypot(segment.x1 - 1000, segment.y1 - 1000) == Approx(kRadius).margin(1.25));
    }
    CHECK(found.size() < kDashes / 4);
    CHECK(total == Approx(2 * std::acos(-1.0) * kRadius).epsilon(0.02));
}

TEST_CASE("segments refuses invalid input by name") {
    CHECK_THROWS_WITH(segments(queue(), {}, {-1}), mentions("min_segment"));
    CHECK_THROWS_WITH(segments(queue(), {}, {10, 1000}), mentions("max_gap"));
    CHECK_THROWS_WITH(segments(queue(), {}, {10, 10, NAN}), mentions("max_gap_share"));
    Polylines mismatched;
    mismatched.paths = queue().buffer<Path>(1);
    CHECK_THROWS_WITH(segments(queue(), mismatched), mentions("do not belong together"));
    const Edges sizeless{{},
                         queue().upload(std::vector<EdgePoint>(1)),
                         queue().upload(std::vector<Path>{{0, 1, 0}})};
    CHECK_THROWS_WITH(segments(queue(), polylines(queue(), sizeless)), mentions("size"));
}

} // namespace
} // namespace ocellus::test
