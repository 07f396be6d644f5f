#include "catch.hpp"
#include "scenes/image_checks.hpp"
#include "scenes/plane_checks.hpp"
#include "scenes/random.hpp"
#include "support/device.hpp"

#include <algorithm>
#include <cmath>

using namespace ocellus;
using namespace ocellus::test;

namespace {

constexpr int kSphere = 7; // in Rendering::objects of room_scene
constexpr int kPole = 8;

HostPlanes find(const HostImage<Rgb8>& color, const HostImage<float>& depth,
                const Intrinsics& camera, const PlaneOptions& options = {}, Queue& on = queue()) {
    return {on, planes(on, on.upload(color), on.upload(depth), camera, options)};
}

double share_on_planes(const Rendering& truth, const HostPlanes& found, int object) {
    int seen = 0;
    int labelled = 0;
    for_each_pixel(truth.depth.size(), [&](int x, int y) {
        seen += truth.objects(x, y) == object ? 1 : 0;
        labelled += truth.objects(x, y) == object && found.labels(x, y) != kNoPlane ? 1 : 0;
    });
    REQUIRE(seen > 0);
    return static_cast<double>(labelled) / seen;
}

void check_large_planes(const Rendering& truth, const HostPlanes& found, int expected) {
    const std::vector<PlaneMatch> matches = match_large_planes(truth, found);
    CHECK(static_cast<int>(matches.size()) >= expected);
    for (const PlaneMatch& match : matches) {
        CAPTURE(match.true_plane, match.pixels);
        CHECK(match.found == 1);
        CHECK(match.covered > 0.9);
        CHECK(match.degrees < 1);
        CHECK(match.metres < 0.01);
    }
}

// What the header promises of any result.
void check_consistency(const HostPlanes& found, const HostImage<float>& input,
                       const Intrinsics& camera) {
    std::vector<int> counts(found.planes.size());
    int wrong = 0;
    for_each_pixel(input.size(), [&](int x, int y) {
        if (found.labels(x, y) == kNoPlane) {
            wrong += found.depth(x, y) == input(x, y) ? 0 : 1;
            return;
        }
        ++counts.at(found.labels(x, y));
        const Plane& plane = found.planes[found.labels(x, y)];
        const auto [right, down] = pixel_ray(camera, x, y);
        const double off =
            dot(to_vec3(plane.normal), Vec3{right, down, 1} * found.depth(x, y)) + plane.distance;
        const bool has_normal =
            degrees_between(to_vec3(found.normals(x, y)), to_vec3(plane.normal)) == 0;
        wrong += input(x, y) > 0 && std::abs(off) < 1e-4 && has_normal ? 0 : 1;
    });
    CHECK(wrong == 0);
    CHECK(std::is_sorted(counts.rbegin(), counts.rend()));
    for (std::size_t i = 0; i < counts.size(); ++i) {
        CHECK(found.planes[i].pixels == counts[i]);
        CHECK(found.planes[i].distance > 0);
        CHECK(dot(to_vec3(found.planes[i].normal), to_vec3(found.planes[i].normal)) == Approx(1));
    }
}

} // namespace

TEST_CASE("a noisy room gives each large plane once, cleans it, and leaves curved things alone") {
    const int view = GENERATE(0, 1, 2);
    Viewpoint viewpoint = room_viewpoint();
    viewpoint.yaw -= 14 * view;
    viewpoint.pitch -= 5 * view;
    if (view == 2) {
        viewpoint.camera.distortion = {-0.25, 0.08, 0.002, -0.001};
    }
    CAPTURE(view);
    const Rendering truth = render(room_scene(), viewpoint);
    const auto depth = add_noise(truth.depth, kinect_noise(), view);
    const HostPlanes found = find(add_noise(truth.color, 3, view), depth, viewpoint.camera);

    check_large_planes(truth, found, 4);
    check_consistency(found, depth, viewpoint.camera);
    CHECK(found.depth_noise == Approx(0.0017).margin(0.0003));
    CHECK(error_on_planes(truth, found.depth) < error_on_planes(truth, depth) / 3);
    CHECK(share_on_planes(truth, found, kSphere) < 0.03);
    CHECK(share_on_planes(truth, found, kPole) < 0.15); // its frayed edges show the wall
}

TEST_CASE("a room without noise works too") {
    const Viewpoint viewpoint = room_viewpoint();
    const Rendering truth = render(room_scene(), viewpoint);
    const HostPlanes found = find(truth.color, truth.depth, viewpoint.camera);
    check_large_planes(truth, found, 5);
    CHECK(error_on_planes(truth, found.depth) < 0.001);
    CHECK(share_on_planes(truth, found, kSphere) < 0.01);
    CHECK(share_on_planes(truth, found, kPole) < 0.02);
}

TEST_CASE("no part of a sphere or a column becomes a plane, whatever its size") {
    const double radius = GENERATE(0.1, 0.4, 1.2);
    const bool is_column = GENERATE(false, true);
    CAPTURE(radius, is_column);
    Scene scene;
    if (is_column) {
        scene.poles = {{{0.6 + 2.5 * radius, 0, -5}, radius, 10}};
    } else {
        scene.spheres = {{{0.6 + 2.5 * radius, 0, 0}, radius}};
    }
    const Viewpoint viewpoint = {room_viewpoint().camera, {640, 480}, {}};
    const Rendering truth = render(scene, viewpoint);
    CHECK(find(truth.color, add_noise(truth.depth, kinect_noise(), 3), viewpoint.camera)
              .planes.empty());
}

TEST_CASE("parallel planes a small step apart stay apart") {
    Scene scene;
    scene.planes = {{{1.5, 0, 0}, {-1, 0, 0}}};
    scene.boxes = {{{1.5, 1, 0}, {0.04, 2, 3}, 0, scene.planes[0].color}}; // 2 cm: 5 deviations
    const Viewpoint viewpoint = {room_viewpoint().camera, {640, 480}, {}};
    const Rendering truth = render(scene, viewpoint);
    const HostPlanes found =
        find(truth.color, add_noise(truth.depth, kinect_noise(), 4), viewpoint.camera);
    CHECK(found.planes.size() == 2);
    check_large_planes(truth, found, 2);
}

TEST_CASE("a wall that the sensor warps by several deviations is still one plane") {
    const Intrinsics camera = room_viewpoint().camera;
    HostImage<float> depth({640, 480});
    for_each_pixel(depth.size(), [&](int x, int y) {
        const double warp = 0.006 * std::cos(x / 70.0) * std::cos(y / 110.0);
        depth(x, y) = static_cast<float>(1 / (0.5 + 2e-4 * x + warp));
    });
    const HostImage<Rgb8> color(depth.size(), {200, 200, 200});
    const HostPlanes found = find(color, add_noise(depth, kinect_noise(), 8), camera);
    REQUIRE(found.planes.size() == 1);
    CHECK(found.planes[0].pixels > 0.97 * 640 * 480);
}

TEST_CASE("the planes are the same at any resolution, in bounded memory") {
    const Viewpoint viewpoint = room_viewpoint(GENERATE(Size{320, 240}, Size{1280, 720}));
    const Rendering truth = render(room_scene(), viewpoint);
    const auto color = queue().upload(truth.color);
    const auto depth = queue().upload(add_noise(truth.depth, kinect_noise(), 9));
    const Superpixels parts = superpixels(queue(), color, depth, viewpoint.camera);
    const std::size_t before = queue().memory_use().in_use;
    queue().reset_peak_memory();
    const Planes found = planes_from_superpixels(queue(), parts, color, depth, viewpoint.camera);
    CHECK(queue().memory_use().peak - before <=
          20 * viewpoint.size.area() + 600 * parts.regions.size());
    check_large_planes(truth, {queue(), found}, 4);
}

TEST_CASE("stereo disparity with holes and outliers gives the road and the house fronts") {
    const Viewpoint viewpoint = street_viewpoint();
    const StereoCamera stereo = {viewpoint.camera, kStreetBaseline};
    const Rendering truth = render(street_scene(), viewpoint);
    const auto noisy = add_noise(truth.depth, stereo_noise(stereo), 5);
    const auto disparity = queue().upload(to_16_bit(to_disparity(noisy, stereo), 256));
    const HostPlanes found(queue(),
                           planes(queue(), queue().upload(truth.color),
                                  {disparity, DepthEncoding::disparity(stereo)}, stereo.left));
    int large = 0;
    for (const PlaneMatch& match : match_large_planes(truth, found)) {
        if (match.pixels > 50000) {
            ++large;
            CHECK(match.found == 1);
            CHECK(match.degrees < 0.5);
        }
    }
    CHECK(large == 3);
}

TEST_CASE("smoothing filters the depth that lies on no plane") {
    const Viewpoint viewpoint = room_viewpoint({200, 150});
    const Rendering truth = render(room_scene(), viewpoint);
    const auto depth = add_noise(truth.depth, kinect_noise(), 6);
    PlaneOptions options;
    options.depth_noise = DepthFilterOptions().depth_noise;
    const HostPlanes plain = find(truth.color, depth, viewpoint.camera, options);
    options.smooth = true;
    const HostPlanes smooth = find(truth.color, depth, viewpoint.camera, options);
    const auto expected = queue().download(filter_depth(queue(), queue().upload(truth.color),
                                                        queue().upload(depth), viewpoint.camera));
    for_each_pixel(depth.size(), [&](int x, int y) {
        expected(x, y) = plain.labels(x, y) == kNoPlane ? expected(x, y) : plain.depth(x, y);
    });
    CHECK(smooth.depth_noise == options.depth_noise);
    CHECK(same_bits(smooth.depth, expected));
    CHECK_FALSE(same_bits(smooth.depth, plain.depth));
}

TEST_CASE("planes have the same bits in both shapes, at any size, offset and pitch") {
    Random random(11);
    for (int trial = 0; trial < 8; ++trial) {
        const Viewpoint viewpoint =
            room_viewpoint({random.integer(1, 300), random.integer(1, 200)});
        const Rendering truth = render(room_scene(), viewpoint);
        const auto depth = add_noise(truth.depth, kinect_noise(), trial);
        const HostPlanes packed =
            find(truth.color, depth, viewpoint.camera, {}, queue(Tuning::Gpu));
        check_consistency(packed, depth, viewpoint.camera);

        Queue& cpu = queue(Tuning::Cpu);
        Planes reuse;
        reuse.labels = padded_image<std::int32_t>(cpu, viewpoint.size);
        reuse.depth = padded_image<float>(cpu, viewpoint.size);
        reuse.normals = padded_image<Float3>(cpu, viewpoint.size);
        const HostPlanes padded(cpu,
                                planes(cpu, upload_padded(cpu, truth.color),
                                       upload_padded(cpu, depth), viewpoint.camera, {}, reuse));
        CHECK(same_bits(packed.labels, padded.labels));
        CHECK(same_bits(packed.depth, padded.depth));
        CHECK(same_bits(packed.normals, padded.normals));
    }
}

TEST_CASE("a wall split by a post is one plane", "[small]") {
    HostImage<float> depth({40, 16}, 2);
    for_each_pixel({8, 16}, [&](int x, int y) { depth(x + 16, y) = 1; });
    const HostPlanes found = find(HostImage<Rgb8>(depth.size(), {9, 9, 9}), depth, {40, 40, 20, 8});
    REQUIRE(found.planes.size() == 2);
    CHECK(found.planes[0].pixels == 32 * 16);
    CHECK(found.planes[0].distance == Approx(2));
    CHECK(found.planes[0].normal.z == Approx(-1));
    CHECK(found.planes[1].distance == Approx(1));
}

TEST_CASE("pixels outside the caller's superpixels lie on no plane") {
    const Size size = {64, 48};
    const auto color = queue().upload(HostImage<Rgb8>(size, {9, 9, 9}));
    const auto depth = queue().upload(HostImage<float>(size, 2));
    const HostImage<std::uint8_t> mask(size, 0);
    for_each_pixel({32, 48}, [&](int x, int y) { mask(x, y) = 1; });
    const auto device_mask = queue().upload(mask);
    SuperpixelOptions options;
    options.mask = device_mask;
    const Intrinsics camera = {60, 60, 32, 24};
    const auto division = superpixels(queue(), color, depth, camera, options);
    const HostPlanes found(queue(),
                           planes_from_superpixels(queue(), division, color, depth, camera));
    REQUIRE(found.planes.size() == 1);
    CHECK(found.planes[0].pixels == 32 * 48);
    CHECK(std::count(found.labels.begin(), found.labels.end(), kNoPlane) == 32 * 48);
}

TEST_CASE("tiny, empty and unmeasured maps have no planes") {
    for (const Size size : {Size{0, 0}, Size{1, 1}, Size{50, 1}, Size{2, 2}, Size{40, 30}}) {
        const HostImage<float> depth(size, size.width == 40 ? NAN : 1);
        const HostPlanes found = find(HostImage<Rgb8>(size, Rgb8{}), depth, {50, 50, 0, 0});
        CHECK(found.planes.empty());
        CHECK(found.labels.size() == size);
        CHECK(std::all_of(found.labels.begin(), found.labels.end(),
                          [](int label) { return label == kNoPlane; }));
    }
}

TEST_CASE("invalid plane options and inputs are refused by name") {
    const auto color = queue().image<Rgb8>({8, 8});
    const auto depth = queue().image<float>({8, 8});
    const Intrinsics camera = {9, 9, 4, 4};
    CHECK_THROWS_WITH(planes(queue(), color, depth.region({0, 0, 8, 7}), camera), mentions("8x7"));
    CHECK_THROWS_WITH(planes(queue(), color, depth, {}), mentions("fx"));
    const auto refuses = [&](float PlaneOptions::*field, const char* name) {
        PlaneOptions options;
        options.*field = -1;
        CHECK_THROWS_WITH(planes(queue(), color, depth, camera, options), mentions(name));
    };
    refuses(&PlaneOptions::depth_noise, "depth_noise");
    refuses(&PlaneOptions::merge_tolerance, "merge_tolerance");
    refuses(&PlaneOptions::snap_tolerance, "snap_tolerance");
    refuses(&PlaneOptions::max_bend, "max_bend");
    refuses(&PlaneOptions::min_share, "min_share");
}
