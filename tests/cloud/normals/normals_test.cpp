#include "cloud/checks.hpp"
#include "scenes/random.hpp"

#include <cmath>
#include <cstring>

namespace ocellus::test {
namespace {

using Vector = std::array<double, 3>;

double dot(Float3 a, const Vector& b) {
    return a.x * b[0] + a.y * b[1] + a.z * b[2];
}

std::vector<Vector> sphere(const Vector& centre, std::size_t count) {
    Random random(1);
    std::vector<Vector> points(count);
    for (Vector& p : points) {
        const Vector d{random.normal(), random.normal(), random.normal()};
        const double length = std::hypot(d[0], d[1], d[2]);
        p = {centre[0] + d[0] / length, centre[1] + d[1] / length, centre[2] + d[2] / length};
    }
    return points;
}

TEST_CASE("normals of a sphere point to a viewpoint at its centre, at survey coordinates too") {
    Queue& queue = test::queue();
    CloudNormalOptions options;
    options.viewpoint = GENERATE(Vector{}, Vector{665187, 5648349, 241});
    if (GENERATE(false, true)) {
        options.k = 0;
        options.radius = 0.12F;
    }
    const auto points = sphere(options.viewpoint, 8000);
    const CloudNormals result = cloud_normals(queue, Octree(queue, points), options);
    const auto normals = queue.download(result.normals);
    const auto curvature = queue.download(result.curvature);
    for (std::size_t i = 0; i < points.size(); ++i) {
        const Vector& centre = options.viewpoint;
        const Vector inward{centre[0] - points[i][0], centre[1] - points[i][1],
                            centre[2] - points[i][2]};
        REQUIRE(dot(normals[i], inward) == Approx(1).margin(0.005));
        REQUIRE((curvature[i] > 0 && curvature[i] < 0.002F));
    }
}

TEST_CASE("curvature is the share of variance along the normal") {
    // The corners of a box with half sides 3, 2 and 1, turned about x and then about z.
    Points corners;
    const auto turned = [](double x, double y, double z) -> Vector {
        const double v = 0.6 * y - 0.8 * z;
        return {0.28 * x - 0.96 * v, 0.96 * x + 0.28 * v, 0.8 * y + 0.6 * z};
    };
    for (int i = 0; i < 8; ++i) {
        const Vector p = turned(i % 2 * 6 - 3, i % 4 < 2 ? -2 : 2, i < 4 ? -1 : 1);
        corners.push_back({float(p[0]), float(p[1]), float(p[2])});
    }
    const Searchable cloud(corners);
    CloudNormalOptions options;
    options.viewpoint = turned(0, 0, 50);
    const CloudNormals result = cloud_normals(cloud.queue, cloud.tree, options);
    for (const Float3 normal : cloud.queue.download(result.normals)) {
        CHECK(dot(normal, turned(0, 0, 1)) == Approx(1).margin(1e-6));
    }
    for (const float curvature : cloud.queue.download(result.curvature)) {
        CHECK(curvature == Approx(1.0 / (9 + 4 + 1)).margin(1e-6));
    }
}

TEST_CASE("points without a plane get NaN, and so do points on a line") {
    const Searchable cloud({{0, 0, 0},
                            {0, 0, 0},
                            {0, 0, 0},
                            {NAN, 0, 0},
                            {9, 0, 0},
                            {9, 1, 0},
                            {20, 0, 0},
                            {21, 1, 0},
                            {22, 2, 0}});
    CloudNormalOptions options;
    options.k = GENERATE(0, 8);
    options.radius = 3;
    const CloudNormals result = cloud_normals(cloud.queue, cloud.tree, options);
    const auto normals = cloud.queue.download(result.normals);
    const auto curvature = cloud.queue.download(result.curvature);
    for (std::size_t i = 0; i < normals.size(); ++i) {
        CHECK((std::isnan(normals[i].x) && std::isnan(curvature[i])));
    }
    const Searchable line(make_cloud(CloudKind::Collinear, 3000, 1));
    const auto along = line.queue.download(cloud_normals(line.queue, line.tree).curvature);
    CHECK(std::all_of(along.begin(), along.end(), [](float value) { return std::isnan(value); }));
    CHECK(cloud_normals(cloud.queue, Octree(cloud.queue, Points{})).normals.empty());
}

TEST_CASE("copies of a point get the normal that it gets", "[small]") {
    Points points = make_cloud(CloudKind::Planar, 40, 1);
    points.insert(points.begin() + 9, 5, points.back());
    const Searchable cloud(points);
    CloudNormalOptions options{0, 0.6F};
    options.orient = Orient::Up;
    for (const Float3 normal :
         queue().download(cloud_normals(queue(), cloud.tree, options).normals)) {
        CHECK(normal.z == Approx(1));
    }
}

TEST_CASE("terrain at map coordinates faces up, unless a viewpoint is asked for") {
    Random random(2);
    std::vector<Vector> terrain(3000);
    for (Vector& point : terrain) {
        const double x = random.uniform(0, 100);
        point = {500000 + x, 4000000 + random.uniform(0, 100), 120 + 3 * std::sin(x / 10)};
    }
    const Octree tree(queue(), terrain);
    const auto facing_up = [&](Orient orient) {
        CloudNormalOptions options;
        options.orient = orient;
        const auto normals = queue().download(cloud_normals(queue(), tree, options).normals);
        return std::count_if(normals.begin(), normals.end(), [](Float3 n) { return n.z > 0; });
    };
    CHECK(facing_up(Orient::Auto) == 3000);
    CHECK(facing_up(Orient::Viewpoint) < 2000);
}

// Rings with the radii 1 and 0.4, which no viewpoint sees from one side alone. Each is turned anew.
void check_rings_face_outward(std::size_t rings, std::size_t around, std::size_t across) {
    Random random(3);
    std::vector<Vector> points{{NAN, 0, 0}};
    std::vector<Vector> outward{{}};
    for (std::size_t i = 0; i < rings * around * across; ++i) {
        const std::size_t ring = i / around / across;
        const double a = 6.2832 * (double(i % around) + random.uniform(0, 0.3)) / double(around);
        const double b =
            6.2832 * (double(i / around % across) + random.uniform(0, 0.3)) / double(across);
        const Vector n{std::cos(b) * std::cos(a), std::cos(b) * std::sin(a), std::sin(b)};
        outward.push_back(n);
        points.push_back(
            {5 * double(ring) + std::cos(a) + 0.4 * n[0], std::sin(a) + 0.4 * n[1], 0.4 * n[2]});
    }
    CloudNormalOptions options{8};
    options.orient = Orient::Consistent;
    const auto normals =
        queue().download(cloud_normals(queue(), Octree(queue(), points), options).normals);
    CHECK(std::isnan(normals[0].x));
    for (std::size_t i = 1; i < points.size(); ++i) {
        REQUIRE(dot(normals[i], outward[i]) > 0.5);
    }
}

TEST_CASE("consistent normals of a ring point outward", "[small]") {
    check_rings_face_outward(1, 20, 8);
}

TEST_CASE("each of several surfaces is oriented by itself") {
    check_rings_face_outward(3, 120, 48);
}

TEST_CASE("both shapes give the same normals") {
    const Points points = make_cloud(CloudKind::Clustered, 5000, 1);
    const auto normals_on = [&](Queue& queue) {
        const CloudNormals result = cloud_normals(queue, Octree(queue, points));
        return queue.download(BufferView<std::int32_t>(result.normals.memory(), 3 * points.size()));
    };
    CHECK((normals_on(queue(Tuning::Gpu)) == normals_on(queue(Tuning::Cpu))));
}

TEST_CASE("cloud_normals refuses bad options by name") {
    const Searchable cloud(make_cloud(CloudKind::Uniform, 10, 1));
    const auto run = [&](const CloudNormalOptions& options) {
        return cloud_normals(cloud.queue, cloud.tree, options);
    };
    CHECK_THROWS_WITH(run({2}), mentions("cloud_normals: k"));
    CHECK_THROWS_WITH(run({0}), mentions("radius"));
    CHECK_THROWS_WITH(run({8, -1}), mentions("radius"));
    CHECK_THROWS_WITH(run({8, 1, {0, NAN, 0}}), mentions("viewpoint"));
}

} // namespace
} // namespace ocellus::test
