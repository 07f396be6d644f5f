#include "catch.hpp"
#include "scenes/drawings.hpp"
#include "scenes/polygons.hpp"
#include "support/device.hpp"

#include <ocellus/error.hpp>

#include <cmath>
#include <numeric>
#include <set>

using namespace ocellus;

namespace {

using Drawing = HostImage<std::uint8_t>;
using Pixel = std::pair<int, int>;

struct Chain {
    std::vector<Pixel> pixels;
    bool closed = false;

    bool operator==(const Chain& other) const {
        return pixels == other.pixels && closed == other.closed;
    }
};

Drawing sketch(const std::vector<std::string>& rows) {
    Drawing drawing({static_cast<int>(rows[0].size()), static_cast<int>(rows.size())});
    const std::string marks = std::accumulate(rows.begin(), rows.end(), std::string());
    std::transform(marks.begin(), marks.end(), drawing.begin(), [](char c) { return c == '#'; });
    return drawing;
}

Drawing speckles(test::Random& random, Size size, double density) {
    Drawing drawing(size);
    for (std::uint8_t& pixel : drawing) {
        pixel = random.chance(density) ? random.integer(1, 255) : 0;
    }
    return drawing;
}

std::vector<Chain> trace(const Drawing& drawing, const DrawingOptions& options = {},
                         Queue& queue = test::queue()) {
    const Edges edges = trace_drawing(queue, test::upload_padded(queue, drawing), options);
    const std::vector<EdgePoint> points = queue.download(edges.points);
    std::vector<Chain> chains;
    for (const Path& path : queue.download(edges.chains)) {
        Chain& chain = chains.emplace_back();
        chain.closed = path.closed != 0;
        for (int i = path.first; i < path.first + path.count; ++i) {
            chain.pixels.emplace_back(points[i].x, points[i].y);
        }
    }
    return chains;
}

std::set<Pixel> pixels_in(const std::vector<Chain>& chains) {
    std::set<Pixel> pixels;
    for (const Chain& chain : chains) {
        pixels.insert(chain.pixels.begin(), chain.pixels.end());
    }
    return pixels;
}

std::set<Pixel> inked(const Drawing& drawing) {
    std::set<Pixel> pixels;
    for (int i = 0; i < drawing.width() * drawing.height(); ++i) {
        if (drawing.data()[i] != 0) {
            pixels.emplace(i % drawing.width(), i / drawing.width());
        }
    }
    return pixels;
}

using Steps = std::multiset<std::pair<Pixel, Pixel>>;

/// Neighbours are linked, but diagonal ones only if no third pixel lies beside both.
Steps expected_steps(const std::set<Pixel>& ink) {
    Steps steps;
    for (const auto& [x, y] : ink) {
        for (const auto& [dx, dy] : {Pixel{0, 1}, Pixel{1, -1}, Pixel{1, 0}, Pixel{1, 1}}) {
            const bool detour = dx * dy != 0 && ink.count({x + dx, y}) + ink.count({x, y + dy}) > 0;
            if (ink.count({x + dx, y + dy}) > 0 && !detour) {
                steps.insert({{x, y}, {x + dx, y + dy}});
            }
        }
    }
    return steps;
}

Steps steps_of(const std::vector<Chain>& chains) {
    Steps steps;
    for (const auto& [pixels, closed] : chains) {
        for (std::size_t i = closed ? 0 : 1; i < pixels.size(); ++i) {
            steps.insert(std::minmax(pixels[i], pixels[(i + pixels.size() - 1) % pixels.size()]));
        }
    }
    return steps;
}

int count_blocks(const std::set<Pixel>& ink) {
    return static_cast<int>(std::count_if(ink.begin(), ink.end(), [&](Pixel pixel) {
        const auto [x, y] = pixel;
        return ink.count({x + 1, y}) + ink.count({x, y + 1}) + ink.count({x + 1, y + 1}) == 3;
    }));
}

/// The number of 8-connected parts, and that less the number of holes.
std::pair<int, int> topology(std::set<Pixel> ink) {
    const int euler = static_cast<int>(ink.size() - expected_steps(ink).size()) + count_blocks(ink);
    int parts = 0;
    for (; !ink.empty(); ++parts) {
        std::vector<Pixel> open = {ink.extract(ink.begin()).value()};
        while (!open.empty()) {
            const auto [x, y] = open.back();
            open.pop_back();
            for (int i = 0; i < 9; ++i) {
                if (ink.erase({x + i % 3 - 1, y + i / 3 - 1}) > 0) {
                    open.emplace_back(x + i % 3 - 1, y + i / 3 - 1);
                }
            }
        }
    }
    return {parts, euler};
}

constexpr DrawingOptions kNoBridges = {true};

} // namespace

TEST_CASE("a drawing's junctions end every chain that meets there", "[drawing][small]") {
    const Drawing drawing = sketch({"...#.....#...#", //
                                    "...#......#.#.", //
                                    "#######....#..", //
                                    "...#.......#..", //
                                    "...#.......#.."});
    const auto chains = trace(drawing);
    CHECK(chains.size() == 7);
    CHECK(pixels_in(chains) == inked(drawing));
    for (const Chain& chain : chains) {
        const Pixel junction = chain.pixels[0].first < 7 ? Pixel{3, 2} : Pixel{11, 2};
        CHECK((chain.pixels.front() == junction || chain.pixels.back() == junction));
    }
}

TEST_CASE("line ends that face each other across a pixel are joined", "[drawing][small]") {
    const Drawing frame = sketch({"#.##.###", //
                                  "#......#", //
                                  "#.......", //
                                  "#......#", //
                                  "########"});
    const auto chains = trace(frame);
    REQUIRE(chains.size() == 1);
    CHECK(chains[0].closed);
    CHECK(chains[0].pixels.size() == 22);
    CHECK(trace(frame, kNoBridges).size() == 3);
    CHECK(trace(sketch({"#.#.#.#"})).size() == 1);
    CHECK(trace(sketch({"....#", "...#.", ".....", ".#...", "#...."})).size() == 1);
    CHECK(trace(sketch({"###....", "....###"})).size() == 1);
}

TEST_CASE("wider gaps and parallel lines stay apart", "[drawing]") {
    CHECK(trace(sketch({"###..###"})).size() == 2);
    CHECK(trace(sketch({"#####.", "......", "######", "......", "######"})).size() == 3);
}

TEST_CASE("a thin drawing keeps every pixel and every step between them", "[drawing]") {
    test::Random random(1);
    for (int round = 0; round < 40; ++round) {
        const Size size = {random.integer(1, 100), random.integer(1, 24)};
        const Drawing drawing = speckles(random, size, random.uniform(0.05, 0.9));
        for (const auto& [x, y] : inked(drawing)) {
            if (x > 0 && y > 0 && drawing(x - 1, y) && drawing(x, y - 1) && drawing(x - 1, y - 1)) {
                drawing(x, y) = 0;
            }
        }
        const auto chains = trace(drawing, kNoBridges);
        REQUIRE(pixels_in(chains) == inked(drawing));
        REQUIRE(steps_of(chains) == expected_steps(inked(drawing)));
    }
}

TEST_CASE("thinning keeps the parts and holes of any drawing", "[drawing]") {
    test::Random random(2);
    for (int round = 0; round < 30; ++round) {
        const Size size = {random.integer(1, 100), random.integer(1, 30)};
        const Drawing drawing = speckles(random, size, random.uniform(0.4, 1));
        const std::set<Pixel> ink = inked(drawing);
        const auto chains = trace(drawing, kNoBridges);
        const std::set<Pixel> skeleton = pixels_in(chains);
        REQUIRE(std::includes(ink.begin(), ink.end(), skeleton.begin(), skeleton.end()));
        REQUIRE(topology(skeleton) == topology(ink));
        REQUIRE(steps_of(chains) == expected_steps(skeleton));
    }
}

TEST_CASE("a stroke of any width becomes its centre line", "[drawing]") {
    const double width = GENERATE(2.0, 5.0, 16.0, 170.0);
    const auto from_centre = [](int x, int y) { return std::hypot(x - 220, y - 220) - 130; };
    Drawing ring({440, 440});
    for (int i = 0; i < 440 * 440; ++i) {
        ring.data()[i] = std::abs(from_centre(i % 440, i / 440)) < width / 2;
    }
    const auto chains = trace(ring);
    REQUIRE(chains.size() == 1);
    CHECK(chains[0].closed);
    double worst = 0;
    for (const auto& [x, y] : chains[0].pixels) {
        worst = std::max(worst, std::abs(from_centre(x, y)));
    }
    CHECK(worst <= 1 + width / 10); // peeling in eight directions is not quite round
}

TEST_CASE("a spiral that fills a 4K drawing is one polyline", "[drawing]") {
    Queue& queue = test::queue();
    const Drawing spiral = test::spiral_drawing({3840, 2160}, 2);
    const test::HostPolylines result(queue,
                                     polylines(queue, trace_drawing(queue, queue.upload(spiral))));
    REQUIRE(result.paths.size() == 1);
    CHECK(result.paths[0].closed == 0);
    CHECK(result.chains[0].count == std::count(spiral.begin(), spiral.end(), 255));
    CHECK(result.worst_deviation() <= 1);
    CHECK(result.paths[0].count <= 2160 + 2); // two corners for every two rows
}

TEST_CASE("short chains are dropped, but not those between junctions", "[drawing]") {
    const Drawing ladder = sketch({"#..#....##", "#..#......", "#..#......", "#..#......", //
                                   "#..#......", "####......", "#..#......", "#..#......",
                                   "#..#......", "#..#......", "#..#......"});
    DrawingOptions options;
    CHECK(trace(ladder, options).size() == 6);
    options.min_length = 6;
    CHECK(trace(ladder, options).size() == 5);
    options.min_length = 0;
    CHECK_THROWS_WITH(trace(ladder, options), mentions("min_length"));
}

TEST_CASE("empty, blank and one-pixel drawings", "[drawing][small]") {
    CHECK(trace_drawing(test::queue(), {}).chains.empty());
    CHECK(trace(Drawing({33, 2}, 0)).empty());
    CHECK(trace(Drawing({1, 1}, 9)) == std::vector<Chain>{{{{0, 0}}, false}});
    CHECK(count_blocks(pixels_in(trace(Drawing({9, 7}, 1)))) == 0);
}

TEST_CASE("both kernel shapes trace a drawing alike", "[drawing]") {
    test::Random random(3);
    const Drawing drawing = speckles(random, {301, 203}, 0.45);
    const auto chains = trace(drawing, {}, test::queue(Tuning::Cpu));
    CHECK(chains.size() > 1000);
    CHECK((chains == trace(drawing, {}, test::queue(Tuning::Gpu))));
}
