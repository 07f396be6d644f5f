// Edges, polylines, segments and rectangles.

#include <ocellus/polylines.hpp>
#include <ocellus/rectangles.hpp>

#include "check.hpp"
#include "scenes.hpp"

#include <utility>

namespace released {
using namespace ocellus;

constexpr Corners kCorners{{{39.5F, 29.5F}, {119.5F, 29.5F}, {119.5F, 89.5F}, {39.5F, 89.5F}}};

void defaults() {
    for (const auto& o : DefaultAnd<PolylineOptions>({1, EdgeOptions{0, 8}})) {
        CHECK(o.tolerance == 1 && o.edges.min_contrast == 0 && o.edges.min_length == 8);
    }
    for (const auto& o : DefaultAnd<DrawingOptions>({false, 1})) {
        CHECK(!o.keep_gaps && o.min_length == 1);
    }
    for (const auto& o : DefaultAnd<SegmentOptions>({10, 10, 0.1F})) {
        CHECK(o.min_segment == 10 && o.max_gap == 10 && o.max_gap_share == 0.1F);
    }
    for (const auto& o : DefaultAnd<RectangleOptions>({0.04F, 0.6F, std::nullopt, 0})) {
        CHECK(o.min_side == 0.04F && o.min_confidence == 0.6F && !o.camera && o.max_count == 0);
    }
    for (const auto& o : DefaultAnd<RectifyOptions>({Size{}, std::nullopt})) {
        CHECK(o.size.empty() && !o.camera);
    }
    CHECK(Quad{}.aspect_ratio == 1 && Quad{}.score == 0 && QuadPose{}.error == 0);
}

void edges_of_the_page(Queue& queue, const Picture& picture) {
    Edges found = edges(queue, picture);
    const Path chain = queue.download(found.chains).at(0);
    const std::vector<EdgePoint> points = queue.download(found.points);
    CHECK(found.size == kSize && found.chains.size() == 1 && chain.first == 0 && chain.closed == 1);
    CHECK(static_cast<std::size_t>(chain.count) == points.size());
    CHECK(std::any_of(points.begin(), points.end(), [](const EdgePoint& p) {
        return about(p.x, 80, 0.5) && about(p.y, 29.5, 0.2) && about(p.gradient_x, 0, 0.1) &&
               about(p.gradient_y, 180 / 255.0, 0.2);
    }));
    const Image<std::uint8_t> drawn = edge_map(queue, found);
    const auto map = queue.download(edge_map(queue, found, drawn));
    CHECK((map(80, 29) | map(80, 30)) == 255 && map(80, 60) == 0);
    found = edges(queue, picture, EdgeOptions{0.95F}, std::move(found));
    CHECK(found.chains.empty());
}

void outline_of_the_page(Queue& queue, const Picture& picture) {
    Polylines found = polylines(queue, picture);
    found = polylines(queue, picture, PolylineOptions{}, std::move(found));
    const std::vector<Float2> vertices = queue.download(found.vertices);
    const std::vector<std::int32_t> starts = queue.download(found.vertex_points);
    CHECK(queue.download(found.paths).at(0).closed == 1 && found.edges.chains.size() == 1);
    CHECK(starts.size() == vertices.size());
    for (const Float2 corner : kCorners) {
        CHECK(std::any_of(vertices.begin(), vertices.end(), [&](Float2 v) {
            return about(v.x, corner.x, 1.5) && about(v.y, corner.y, 1.5);
        }));
    }
    const Buffer<Segment> sides = segments(queue, found);
    CHECK(sides.size() == 4);
    for (const Segment& s : queue.download(segments(queue, found, SegmentOptions{70}, sides))) {
        CHECK(about(std::abs(s.x2 - s.x1), 80, 3) && about(s.y1, s.y2, 1));
        CHECK((s.x2 > s.x1) == (s.y1 < 60) && about(s.strength, 180 / 255.0, 0.15));
    }
}

void drawings_and_own_chains(Queue& queue) {
    const auto drawing = queue.upload(painted({120, 40}, [](int x, int y) {
        return std::uint8_t{y == 20 && x >= 10 && x < 110 && x != 40};
    }));
    CHECK(trace_drawing(queue, drawing).chains.size() == 1);
    CHECK(trace_drawing(queue, drawing, DrawingOptions{true}, Edges{}).chains.size() == 2);

    const std::vector<EdgePoint> points{{1, 5, 0, 0}, {2, 5, 0, 0}, {3, 5, 0, 0}, {4, 5, 0, 0}};
    const Edges own{{8, 8}, queue.upload(points), queue.upload(std::vector{Path{0, 4, 0}})};
    CHECK(polylines(queue, own).vertices.size() == 2);
    CHECK(about(queue.download(polylines(queue, own, {}, Polylines{}).vertices).at(1).x, 4));
}

void is_posed(const Quad& quad) {
    const QuadPose pose = quad.pose.value_or(QuadPose{});
    CHECK(about(pose.rotation[0], 1, 0.05) && about(pose.rotation[8], 1, 0.05) && pose.error < 1);
    CHECK(about(pose.center[0], 0, 0.05) && about(pose.center[2], 130 / 80.0, 0.06));
}

void the_page_as_a_rectangle(Queue& queue, const Picture& picture) {
    const Quad quad = rectangles(queue, picture).at(0);
    for (std::size_t i = 0; i < 4; ++i) {
        CHECK(about(quad.corners[i].x, kCorners[i].x, 1));
        CHECK(about(quad.corners[i].y, kCorners[i].y, 1));
    }
    CHECK(quad.score > 0 && quad.confidence > 0 && !quad.pose);
    CHECK(about(quad.aspect_ratio, 4 / 3.0, 0.05));

    RectangleOptions options;
    options.camera = kCamera;
    is_posed(rectangles(queue, picture, options).at(0));
    is_posed(measure_quad(kCorners, kSize, kCamera));
    CHECK(about(measure_quad(kCorners, kSize).aspect_ratio, 4 / 3.0, 0.01));

    const Picture front = rectify(queue, picture, quad);
    CHECK(about(front.width(), 80, 2) && about(front.height(), 60, 2));
    const auto target = queue.image<Rgb8>({40, 20});
    rectify(queue, picture, quad, RectifyOptions{{40, 20}, kCamera}, target);
    CHECK(queue.download(target)(20, 10).g == 220);
}

} // namespace released

int main() {
    ocellus::Queue queue{ocellus::Context()};
    const ocellus::Picture picture = queue.upload(released::page());
    released::defaults();
    released::edges_of_the_page(queue, picture);
    released::outline_of_the_page(queue, picture);
    released::drawings_and_own_chains(queue);
    released::the_page_as_a_rectangle(queue, picture);
    return released::exit_status();
}
