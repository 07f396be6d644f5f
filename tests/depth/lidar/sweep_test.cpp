#include "catch.hpp"
#include "scenes/freespace.hpp"
#include "scenes/image_checks.hpp"
#include "scenes/random.hpp"
#include "support/device.hpp"

#include <ocellus/io/cloud.hpp>
#include <ocellus/io/file.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

using namespace ocellus;
using namespace ocellus::test;

namespace {

struct Seen {
    Seen(Queue& queue, const std::vector<Float3>& points, const FreeSpaceOptions& options = {}) {
        const auto cloud = queue.upload(points);
        const FreeSpace result = free_space(queue, cloud.view(), options);
        ground = queue.download(result.ground).at(0);
        labels = queue.download(result.labels);
        scan = queue.download(result.scan);
        map = queue.download(result.map);
        extent = result.extent;
    }

    std::uint8_t at(double x, double y) const { return state_at(map, extent, x, y); }
    float range_at(double degrees) const {
        return scan.at(std::lround((degrees / 360 + 0.5) * kScanBeams) % kScanBeams);
    }
    bool knows_nothing() const {
        return cells_with(map, extent, kUnknown).size() == extent.size.area() &&
               std::all_of(scan.begin(), scan.end(),
                           [](float range) { return std::isnan(range); }) &&
               std::all_of(labels.begin(), labels.end(),
                           [](int label) { return label == kUnknown; });
    }

    Ground ground{};
    std::vector<std::uint8_t> labels;
    std::vector<float> scan;
    HostImage<std::uint8_t> map;
    MapExtent extent;
};

Lidar dense_lidar() {
    return {{0, 0, 1.7}, 64, 900, -25, 2};
}

/// A hill ahead, a van behind, a wall to the left and a crate to the right.
Scene yard() {
    Scene scene = floor_scene();
    scene.planes.push_back({{12, 0, 0}, {-0.08, 0, 1}});
    scene.boxes = {
        {{-10.1, 0, 1}, {4, 2, 2}}, {{0, 12.6, 1.5}, {16, 1, 3}}, {{0, -8.1, 0.25}, {2, 2, 0.5}}};
    return scene;
}

std::vector<Float3> with_noise(std::vector<Float3> points, double sigma) {
    Random random(1);
    for (Float3& point : points) {
        const double length = std::sqrt(dot(to_vec3(point), to_vec3(point)));
        const auto scale = static_cast<float>(1 + sigma * random.uniform(-1.7, 1.7) / length);
        point = {point.x * scale, point.y * scale, point.z * scale};
    }
    return points;
}

} // namespace

TEST_CASE("a tiny sweep goes through every stage", "[small]") {
    Scene scene = floor_scene();
    scene.boxes.push_back({{1.55, 0, 0.5}, {0.5, 1.5, 1}});
    scene.pits.push_back({{-1.5, 0, 0}, {1, 1, 0.6}});
    FreeSpaceOptions options = FreeSpaceOptions::indoor();
    options.max_range = options.half_width = 2;
    options.cell_size = 0.25;
    const Seen seen(queue(), sweep_of(scene, Lidar{{0, 0, 0.5}, 6, 45, -26, -11}).points, options);
    CHECK(seen.ground.camera.height == Approx(0.5).margin(0.01));
    CHECK(seen.at(1.3, 0.1) == kOccupied);
}

TEST_CASE("any pattern of beams gives the ground, the map and the scan") {
    const Lidar lidar = GENERATE(dense_lidar(), Lidar{{0, 0, 1.2}, 16, 1800},
                                 Lidar{{0, 0, 1.9}, 32, 400, -30, 10, 8, -5});
    CAPTURE(lidar.beams);
    const Sweep sweep = sweep_of(yard(), lidar);
    const Seen seen(queue(), with_noise(sweep.points, 0.02));
    REQUIRE(seen.ground.status == GroundStatus::Found);
    CHECK(seen.ground.camera.height == Approx(lidar.position.z).margin(0.02));
    CHECK(seen.ground.camera.pitch == Approx(lidar.pitch).margin(0.3));
    CHECK(seen.ground.camera.roll == Approx(lidar.roll).margin(0.3));

    int ground = 0;
    int missed = 0;
    int high_but_ground = 0;
    for (std::size_t i = 0; i < sweep.points.size(); ++i) {
        const Vec3 place = sweep.places[i];
        const bool is_ground = sweep.objects[i] < 2 && std::hypot(place.x, place.y) < 40;
        ground += is_ground ? 1 : 0;
        missed += is_ground && seen.labels[i] != kFree ? 1 : 0;
        high_but_ground +=
            sweep.objects[i] >= 2 && place.z > 0.4 && seen.labels[i] == kFree ? 1 : 0;
    }
    CHECK(missed < ground / 100);
    CHECK(high_but_ground == 0);

    CHECK(seen.at(-8.1, 0.1) == kOccupied);
    CHECK(seen.at(0.1, 12.1) == kOccupied);
    for (const auto& [x, y] : {std::pair{7.0, 0.1}, {16.0, 3.0}, {-6.0, 0.1}, {-6.0, -7.0}}) {
        CHECK(seen.at(x, y) == kFree);
    }
    CHECK(seen.at(-15, 0.1) == kUnknown);
    CHECK(seen.at(0.5, 0.1) == kUnknown);
    CHECK(seen.range_at(180) == Approx(8.1).margin(0.08));
    CHECK(seen.range_at(90) == Approx(12.1).margin(0.08));
    CHECK(seen.range_at(-90) == Approx(7.1).margin(0.08));
    CHECK(std::isinf(seen.range_at(-135)));
}

TEST_CASE("a robot's lidar finds a room's floor under its own top plate") {
    Scene scene = floor_scene();
    scene.boxes = {{{0, 0, 0.2}, {0.6, 0.6, 0.4}}, {{2.12, 0, 0.05}, {0.2, 0.5, 0.1}}};
    const Lidar lidar{{0, 0, 0.5}, 64, 512, -45, 10};
    const std::vector<Float3> points = with_noise(sweep_of(scene, lidar).points, 0.01);
    FreeSpaceOptions options = FreeSpaceOptions::indoor();
    const Seen own(queue(), points, options);
    CHECK(own.ground.camera.height == Approx(0.5).margin(0.02));
    CHECK(own.range_at(0) < 0.3);
    options.min_range = 0.45;
    const Seen seen(queue(), points, options);
    CHECK(seen.range_at(0) == Approx(2.02).margin(0.04));
    CHECK(seen.at(-2, 0.1) == kFree);
}

TEST_CASE("a drop blocks, and stray returns above or beneath the ground do not") {
    Scene scene = floor_scene();
    scene.pits.push_back({{22, 0, 0}, {30, 10, 2}});
    std::vector<Float3> points = sweep_of(scene, dense_lidar()).points;
    for (int i = 0; i < 12; ++i) {
        points.push_back({-12, 0.03F * static_cast<float>(i), -3});
    }
    points.push_back({0, 9, -0.7F});
    const Seen seen(queue(), points);
    CHECK(seen.range_at(0) == Approx(7).margin(0.4));
    CHECK(seen.at(6, 0.1) == kFree);
    for (double x = 7.5; x < 35; x += 0.2) {
        REQUIRE(seen.at(x, 0.1) != kFree);
    }
    CHECK(seen.labels[points.size() - 2] == kUnknown);
    CHECK(std::isinf(seen.range_at(179)));
    CHECK(std::isinf(seen.range_at(90)));
    CHECK(seen.at(-12, 0.1) == kFree);
}

TEST_CASE("neither the shape, the order nor missing points change a sweep's result") {
    std::vector<Float3> points =
        with_noise(sweep_of(yard(), Lidar{{0, 0, 1.5}, 32, 401, -25, 5}).points, 0.02);
    points.insert(points.end(),
                  {{NAN, 0, 0}, {0, 0, 0}, {1, INFINITY, 0}, {3, 3, -1e30F}, {1e30F, 0, -1}});
    const Seen seen(queue(Tuning::Cpu), points);
    CHECK(std::count(seen.labels.end() - 5, seen.labels.end(), kUnknown) == 5);
    const Seen other(queue(Tuning::Gpu), points);
    CHECK(other.labels == seen.labels);
    CHECK(same_bits(other.map, seen.map));
    CHECK(std::equal(other.scan.begin(), other.scan.end(), seen.scan.begin(),
                     [](float a, float b) { return a == b || (std::isnan(a) && std::isnan(b)); }));

    std::reverse(points.begin(), points.end());
    const Seen reversed(queue(), points);
    const auto same =
        std::inner_product(seen.labels.begin(), seen.labels.end(), reversed.labels.rbegin(), 0U,
                           std::plus(), std::equal_to());
    CHECK(same > 0.999 * static_cast<double>(points.size()));
}

TEST_CASE("a sweep without ground says so, and claims nothing") {
    Scene walls;
    walls.planes = {{{3, 0, 0}, {-1, 0, 0}},
                    {{-4, 0, 0}, {1, 0, 0}},
                    {{0, 3, 0}, {0, -1, 0}},
                    {{0, -5, 0}, {0, 1, 0}}};
    const std::vector<Float3> room = sweep_of(walls, Lidar{{0, 0, 2}}).points;
    const Seen seen(queue(), room);
    CHECK(seen.ground.status == GroundStatus::NotFound);
    CHECK(seen.knows_nothing());
    for (const std::size_t count : {0, 9}) {
        const Seen empty(queue(), std::vector<Float3>(count, {0, 0, 0}));
        CHECK(empty.ground.status == GroundStatus::NoDepth);
        CHECK(empty.knows_nothing());
    }

    FreeSpaceOptions options;
    options.camera_height = 2;
    const Seen assumed(queue(), room, options);
    CHECK(assumed.ground.status == GroundStatus::Assumed);
    CHECK(assumed.range_at(0) == Approx(3).margin(0.01));
    options.roll = 180;
    CHECK_THROWS_WITH(Seen(queue(), room, options), mentions("roll"));
}

TEST_CASE("sweeps fuse into one map") {
    Lidar lidar = dense_lidar();
    OccupancyMap map(queue(), {{200, 200}, 0.2, -20, -20});
    for (const double yaw : {30.0, 160.0}) {
        lidar.yaw = yaw;
        lidar.position.x -= 2;
        const auto cloud = queue().upload(sweep_of(yard(), lidar).points);
        const double c = std::cos(yaw * std::acos(-1.0) / 180);
        const double s = std::sin(yaw * std::acos(-1.0) / 180);
        map.integrate(queue(), free_space(queue(), cloud.view()),
                      {{c, -s, 0, s, c, 0, 0, 0, 1}, {lidar.position.x, 0, lidar.position.z}});
    }
    const auto states = queue().download(map.states(queue()));
    CHECK(state_at(states, map.extent(), -8.1, 0.1) == kOccupied);
    CHECK(state_at(states, map.extent(), 3, 12.1) == kOccupied);
    CHECK(state_at(states, map.extent(), 5, 5) == kFree);
    CHECK(state_at(states, map.extent(), 0, 15) == kUnknown);
}

TEST_CASE("labelled sweeps of three lidars have their ground found", "[data]") {
    for (const auto& [name, least] :
         {std::pair{"kitti00_000010", 0.985}, {"nuscenes_0", 0.985}, {"rellis_000104", 0.95}}) {
        std::vector<Float3> points;
        for (const auto& [x, y, z] :
             io::read_cloud(data_path("lidar") / (name + std::string(".bin"))).points) {
            points.push_back({static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)});
        }
        const std::string truth =
            io::read_file(data_path("lidar") / (name + std::string(".ground")));
        const Seen seen(queue(), points);
        double right = 0;
        double claimed_and_true = 0;
        for (std::size_t i = 0; i < points.size(); ++i) {
            const int claimed = seen.labels[i] == kFree && truth.at(i) != '\xff' ? 1 : 0;
            right += truth[i] == 1 ? claimed : 0;
            claimed_and_true += claimed + (truth[i] == 1 ? 1 : 0);
        }
        CHECK(2 * right / claimed_and_true > least);
    }
}
