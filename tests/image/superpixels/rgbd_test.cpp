// Superpixels of a picture with depth, through the public interface.

#include "catch.hpp"
#include "scenes/image_checks.hpp"
#include "scenes/scene.hpp"
#include "scenes/superpixel_checks.hpp"
#include "support/device.hpp"

#include <ocellus/io/cloud.hpp>

#include <cmath>

using namespace ocellus;
using namespace ocellus::test;

namespace {

struct Room {
    explicit Room(Size size)
        : view(room_viewpoint(size)), truth(render(room_scene(), view)),
          color(add_noise(truth.color, 4, 1)), depth(add_noise(truth.depth, kinect_noise(), 1)) {}

    Viewpoint view;
    Rendering truth;
    HostImage<Rgb8> color;
    HostImage<float> depth;
};

struct Found {
    Labels labels;
    std::vector<SuperpixelSurface> surfaces;
};

Found download_checked(Queue& queue, const Superpixels& result) {
    Found found{queue.download(result.labels), queue.download(result.surfaces)};
    REQUIRE(label_fault(found.labels, result.count()).empty());
    REQUIRE(found.surfaces.size() == result.regions.size());
    return found;
}

Found segment(const Room& room, const SuperpixelOptions& options, Queue& queue = test::queue()) {
    const auto depth = upload_padded(queue, room.depth);
    return download_checked(queue, superpixels(queue, upload_padded(queue, room.color),
                                               DepthView(depth), room.view.camera, options));
}

SuperpixelOptions nasp(SuperpixelUpdate update) {
    SuperpixelOptions options;
    options.metric = SuperpixelMetric::Nasp;
    options.update = update;
    return options;
}

double length(Vec3 vector) {
    return std::sqrt(dot(vector, vector));
}

/// The surface of the pixels with `label`; if there is a `gate`, of those within 60 degrees of it.
SuperpixelSurface stated_surface(const Labels& labels, int label, const HostImage<Float3>& points,
                                 const HostImage<Float3>& normals, const Float3* gate) {
    Vec3 center;
    Vec3 normal;
    std::array<int, 3> counts{}; // with depth; and through the gate; and with a normal
    for_each_pixel(labels.size(), [&](int x, int y) {
        if (labels(x, y) != label || std::isnan(points(x, y).z)) {
            return;
        }
        ++counts[0];
        if (gate == nullptr || dot(to_vec3(normals(x, y)), to_vec3(*gate)) > 0.5) {
            ++counts[1];
            center = center + to_vec3(points(x, y));
            if (!std::isnan(normals(x, y).z)) {
                ++counts[2];
                normal = normal + to_vec3(normals(x, y));
            }
        }
    });
    const auto divided = [](Vec3 sum, double by) {
        const Vec3 mean = sum * (by > 0 ? 1 / by : 0);
        return Float3{static_cast<float>(mean.x), static_cast<float>(mean.y),
                      static_cast<float>(mean.z)};
    };
    return {counts[0], divided(center, counts[1]), divided(normal, length(normal)),
            static_cast<float>(length(normal) / std::max(counts[2], 1))};
}

} // namespace

TEST_CASE("a tiny room has sound superpixels by either metric", "[small]") {
    const Room room({8, 3});
    SuperpixelOptions options = GENERATE(SuperpixelOptions(), nasp(SuperpixelUpdate::Bilateral));
    options.size = 4;
    options.iterations = 1;
    CHECK(segment(room, options).surfaces.size() >= 2);
}

TEST_CASE("depth and normals separate surfaces of one colour") {
    Room room({320, 240});
    room.color = add_noise(HostImage<Rgb8>(room.color.size(), {120, 120, 120}), 2, 1);
    SuperpixelOptions options = GENERATE(SuperpixelOptions(), nasp(SuperpixelUpdate::Bilateral));
    options.refine = GENERATE(false, true);
    const Labels by_color =
        queue().download(superpixels(queue(), queue().upload(room.color)).labels);
    CHECK(leak_share(segment(room, options).labels, room.truth.plane_ids) <
          0.5 * leak_share(by_color, room.truth.plane_ids));
}

TEST_CASE("superpixels with depth are the same in both shapes") {
    const Room room({173, 131});
    SuperpixelOptions options = GENERATE(SuperpixelOptions(), nasp(SuperpixelUpdate::Bilateral));
    options.size = GENERATE(4, 13, 150);
    options.refine = options.size == 13;
    const Found on_gpu = segment(room, options, queue(Tuning::Gpu));
    const Found on_cpu = segment(room, options, queue(Tuning::Cpu));
    REQUIRE(same_bits(on_gpu.labels, on_cpu.labels));
    CHECK(std::memcmp(static_cast<const void*>(on_gpu.surfaces.data()), on_cpu.surfaces.data(),
                      on_gpu.surfaces.size() * sizeof(SuperpixelSurface)) == 0);
}

TEST_CASE("a surface is the mean of the caller's points and normals") {
    Queue& queue = test::queue();
    const Room room({120, 90});
    const auto depth = queue.upload(room.depth);
    const auto points = queue.download(depth_to_points(queue, DepthView(depth), room.view.camera));
    const auto normals =
        queue.download(depth_to_normals(queue, DepthView(depth), room.view.camera));
    const SuperpixelOptions options =
        GENERATE(SuperpixelOptions(), nasp(SuperpixelUpdate::Bilateral));
    const Found found = download_checked(
        queue, superpixels(queue, queue.upload(room.color), upload_padded(queue, points),
                           upload_padded(queue, normals), options));
    CHECK(same_bits(found.labels, segment(room, options).labels));
    for (int label = 0; label < static_cast<int>(found.surfaces.size()); ++label) {
        SuperpixelSurface expected = stated_surface(found.labels, label, points, normals, nullptr);
        if (options.update == SuperpixelUpdate::Bilateral && expected.coherence > 0) {
            expected = stated_surface(found.labels, label, points, normals, &expected.normal);
        }
        const SuperpixelSurface& surface = found.surfaces[label];
        CHECK(surface.points == expected.points);
        CHECK(length(to_vec3(surface.center) - to_vec3(expected.center)) < 1e-5);
        CHECK(length(to_vec3(surface.normal) - to_vec3(expected.normal)) < 1e-5);
        CHECK(surface.coherence == Approx(expected.coherence).margin(1e-5));
    }
}

TEST_CASE("pixels without depth are clustered by colour, or left unlabelled") {
    Room room({120, 90});
    const bool all_missing = GENERATE(false, true);
    for_each_pixel(room.depth.size(), [&](int x, int y) {
        if (all_missing || (x > 30 && x < 80 && y > 20)) {
            room.depth(x, y) = std::array{0.0F, NAN, INFINITY, -1.0F}[(x + y) % 4];
        }
    });
    SuperpixelOptions options = GENERATE(SuperpixelOptions(), nasp(SuperpixelUpdate::Bilateral));
    options.skip_missing_depth = GENERATE(true, false);
    const Found found = segment(room, options);
    int misplaced = 0;
    for_each_pixel(room.depth.size(), [&](int x, int y) {
        const bool has_depth = std::isfinite(room.depth(x, y)) && room.depth(x, y) > 0;
        misplaced +=
            (found.labels(x, y) != kNoSuperpixel) != (has_depth || !options.skip_missing_depth);
    });
    CHECK(misplaced == 0);
    for (const auto& [points, center, normal, coherence] : found.surfaces) {
        CHECK(std::isfinite(length(to_vec3(center)) + length(to_vec3(normal)) + coherence));
        CHECK((points == 0) == (center.z == 0));
    }
    if (all_missing && !options.skip_missing_depth && options.metric == SuperpixelMetric::Lab) {
        CHECK(leak_share(found.labels, room.truth.objects) < 0.05);
    }
}

TEST_CASE("depth of another size and bad sigmas are refused by name") {
    Queue& queue = test::queue();
    const auto picture = queue.image<Rgb8>({8, 8});
    const auto fitting = queue.image<Float3>({8, 8});
    const auto other = queue.image<Float3>({8, 7});
    const auto depth = queue.image<float>({4, 8});
    CHECK_THROWS_WITH(superpixels(queue, picture, DepthView(depth), room_viewpoint().camera),
                      mentions("4x8"));
    CHECK_THROWS_WITH(superpixels(queue, picture, other, fitting), mentions("points"));
    CHECK_THROWS_WITH(superpixels(queue, picture, fitting, other), mentions("normals"));
    SuperpixelOptions options = nasp(SuperpixelUpdate::Bilateral);
    options.sigmas.space = 0;
    CHECK_THROWS_WITH(superpixels(queue, picture, fitting, fitting, options),
                      mentions("sigmas.space"));
}

TEST_CASE("a Kinect's organised cloud gives superpixels that keep to one depth", "[data]") {
    const io::Cloud cloud = io::read_cloud(data_path("clouds/pcd/office1.pcd"));
    const Size size{640, 480};
    REQUIRE(cloud.colors.size() == size.area());
    const HostImage<Rgb8> color(size);
    const HostImage<Float3> points(size);
    for (std::size_t i = 0; i < size.area(); ++i) {
        const auto [x, y, z] = cloud.points[i];
        color.data()[i] = {cloud.colors[i][0], cloud.colors[i][1], cloud.colors[i][2]};
        points.data()[i] = {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
    }
    // How many points lie more than 10% from their superpixel's depth.
    const auto strays = [&](float depth_weight) {
        Queue& queue = test::queue();
        SuperpixelOptions options;
        options.depth_weight = depth_weight;
        const auto no_normals = queue.upload(HostImage<Float3>(size, Float3{}));
        const Found found =
            download_checked(queue, superpixels(queue, queue.upload(color), queue.upload(points),
                                                no_normals, options));
        int count = 0;
        for_each_pixel(size, [&](int x, int y) {
            count +=
                std::abs(found.surfaces[found.labels(x, y)].center.z / points(x, y).z - 1) > 0.1;
        });
        return count;
    };
    CHECK(strays(SuperpixelOptions().depth_weight) < strays(0) / 4);
}
