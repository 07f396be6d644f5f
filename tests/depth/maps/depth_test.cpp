#include "catch.hpp"
#include "scenes/image_checks.hpp"
#include "scenes/random.hpp"
#include "scenes/scene.hpp"
#include "support/device.hpp"

#include <ocellus/depth.hpp>

#include <algorithm>
#include <cmath>

using namespace ocellus;
using namespace ocellus::test;

namespace {

const Intrinsics kCamera = {700, 690, 3.5, 2.25};
const StereoCamera kStereo = {kCamera, 0.5};

template <class T>
std::vector<float> metres_of(std::vector<T> stored, const DepthEncoding& encoding) {
    const auto map =
        upload_padded(queue(), HostView<T>(stored.data(), {static_cast<int>(stored.size()), 1}));
    return pixels_of(queue(), depth_to_meters(queue(), {map, encoding}, kCamera));
}

bool all_near(const std::vector<float>& values, const std::vector<double>& truth) {
    return std::equal(values.begin(), values.end(), truth.begin(), truth.end(),
                      [](float a, double b) { return std::abs(a - b) <= 1e-6 * b; });
}

Viewpoint through_lens(Size size, int lens) {
    Viewpoint viewpoint = room_viewpoint(size);
    if (lens == 1) {
        viewpoint.camera.distortion = {-0.38, 0.115, 0.007, -0.001};
    } else if (lens == 2) {
        viewpoint.camera.distortion = {-0.02, 0.01};
        viewpoint.camera.distortion.model = LensModel::Fisheye;
    }
    return viewpoint;
}

HostImage<Float3> normals_of(const HostImage<float>& depth, const Intrinsics& camera,
                             const DepthNormalOptions& options = {}, Queue& on = queue()) {
    return on.download(depth_to_normals(on, upload_padded(on, depth), camera, options,
                                        padded_image<Float3>(on, depth.size())));
}

// Whether all the pixels within `reach` of (x, y) show its surface.
bool is_inside_surface(const Rendering& truth, int x, int y, int reach) {
    bool inside = true;
    for_each_pixel({2 * reach + 1, 2 * reach + 1}, [&](int i, int j) {
        const int u = std::clamp(x + i - reach, 0, truth.depth.width() - 1);
        const int v = std::clamp(y + j - reach, 0, truth.depth.height() - 1);
        inside &= truth.plane_ids(u, v) == truth.plane_ids(x, y) &&
                  truth.objects(u, v) == truth.objects(x, y);
    });
    return inside;
}

// The angles between found and true normals away from creases, in order; 180 where none was found.
std::vector<double> normal_errors(const HostImage<Float3>& normals, const Rendering& truth) {
    std::vector<double> errors;
    for_each_pixel(normals.size(), [&](int x, int y) {
        if (is_inside_surface(truth, x, y, DepthNormalOptions().radius)) {
            const double error =
                degrees_between(to_vec3(normals(x, y)), to_vec3(truth.normals(x, y)));
            errors.push_back(std::isnan(error) ? 180 : error);
        }
    });
    std::sort(errors.begin(), errors.end());
    return errors;
}

} // namespace

TEST_CASE("each encoding gives metres, and 0 where nothing was measured", "[small]") {
    using Words = std::vector<std::uint16_t>;
    const double focal_baseline = 350;
    CHECK(all_near(metres_of(Words{0, 1, 1500, 65534, 65535}, {}), {0, 0.001, 1.5, 65.534, 0}));
    CHECK(all_near(metres_of(Words{5000, 12345}, DepthEncoding::depth(5000)), {1, 2.469}));
    CHECK(all_near(metres_of(std::vector<float>{2.5F, 0, -1, NAN, INFINITY, 1e-40F}, {}),
                   {2.5, 0, 0, 0, 0, 0}));
    CHECK(all_near(
        metres_of(Words{0, 1, 257, 65535}, DepthEncoding::disparity(kStereo)),
        {0, focal_baseline * 256, focal_baseline * 256 / 257, focal_baseline * 256 / 65535}));
    CHECK(all_near(metres_of(Words{0, 1, 257}, DepthEncoding::cityscapes(kStereo)),
                   {0, 0, focal_baseline}));
    CHECK(all_near(
        metres_of(std::vector<std::uint8_t>{0, 35, 255}, DepthEncoding::disparity(kStereo)),
        {0, 10, focal_baseline / 255}));
    CHECK(all_near(
        metres_of(std::vector<float>{0, 5, INFINITY}, DepthEncoding::disparity({kCamera, 0.5, 30})),
        {0, 10, 0}));
}

TEST_CASE("points lie on the scene's planes and project to their pixels, through any lens") {
    const Viewpoint viewpoint = through_lens({97, 71}, GENERATE(0, 1, 2));
    const Rendering truth = render(room_scene(), viewpoint);
    const auto points = queue().download(
        depth_to_points(queue(), upload_padded(queue(), truth.depth), viewpoint.camera,
                        padded_image<Float3>(queue(), viewpoint.size)));
    int wrong = 0;
    for_each_pixel(viewpoint.size, [&](int x, int y) {
        const Vec3 point = to_vec3(points(x, y));
        const auto [u, v] = project(viewpoint.camera, point.x, point.y, point.z);
        wrong += std::hypot(u - x, v - y) < 1e-3 ? 0 : 1;
        if (truth.plane_ids(x, y) >= 0) {
            const TruePlane& plane = truth.planes[truth.plane_ids(x, y)];
            wrong += std::abs(dot(plane.normal, point) + plane.distance) < 1e-5 ? 0 : 1;
        }
    });
    CHECK(wrong == 0);
}

TEST_CASE("pixels without depth or without a ray have no point and no normal", "[small]") {
    HostImage<float> depth({20, 5}, 2);
    depth(3, 2) = 0;
    const Intrinsics folding = {20, 20, 2, 2, {-0.5}}; // no ray beyond 10.9 pixels from the centre
    const auto points = queue().download(depth_to_points(queue(), queue().upload(depth), folding));
    const auto normals = normals_of(depth, folding);
    for (const auto& image : {points, normals}) {
        CHECK(std::isnan(image(3, 2).z));
        CHECK(std::isnan(image(15, 2).z));
    }
    CHECK(points(2, 2).z == 2);
    CHECK(normals(2, 2).z == -1);
}

TEST_CASE("normals of a clean scene are the true ones, through any lens") {
    const Viewpoint viewpoint = through_lens({320, 240}, GENERATE(0, 1, 2));
    const Rendering truth = render(room_scene(), viewpoint);
    const auto errors = normal_errors(normals_of(truth.depth, viewpoint.camera), truth);
    CHECK(errors[errors.size() / 2] < 0.02);
    CHECK(errors[errors.size() * 99 / 100] < 2); // a flat window on the sphere and the pole
}

TEST_CASE("normals under Kinect noise are close, of unit length, and face the camera") {
    const Viewpoint viewpoint = room_viewpoint();
    const Rendering truth = render(room_scene(), viewpoint);
    const auto normals = normals_of(add_noise(truth.depth, kinect_noise(), 1), viewpoint.camera);
    const auto errors = normal_errors(normals, truth);
    CHECK(errors[errors.size() / 2] < 8);
    int wrong = 0;
    for_each_pixel(viewpoint.size, [&](int x, int y) {
        const Vec3 normal = to_vec3(normals(x, y));
        const auto [right, down] = pixel_ray(viewpoint.camera, x, y);
        wrong +=
            dot(normal, {right, down, 1}) >= 0 || std::abs(dot(normal, normal) - 1) > 1e-5 ? 1 : 0;
    });
    CHECK(wrong == 0);
}

TEST_CASE("normals are not bent by a depth edge, a hole or an outlier") {
    HostImage<float> depth({50, 40});
    for_each_pixel(depth.size(), [&](int x, int y) { depth(x, y) = x + y / 4 < 30 ? 2 : 2.2F; });
    depth(10, 10) = 0;
    depth(40, 20) = 0.7F;
    const auto normals = normals_of(depth, kCamera, {7});
    CHECK(std::isnan(normals(10, 10).z));
    CHECK(std::isnan(normals(40, 20).z));
    const auto is_frontal = [](Float3 normal) { return normal.z == -1; };
    CHECK(std::count_if(normals.begin(), normals.end(), is_frontal) == 50 * 40 - 2);
}

TEST_CASE("a single line of pixels has no normals, and an empty map no pixels") {
    for (const Size size : {Size{1, 1}, Size{30, 1}, Size{1, 30}}) {
        const auto normals = normals_of(HostImage<float>(size, 1), kCamera);
        CHECK(
            std::all_of(normals.begin(), normals.end(), [](Float3 n) { return std::isnan(n.x); }));
    }
    CHECK(depth_to_normals(queue(), ImageView<float>(), kCamera).empty());
    CHECK(depth_to_points(queue(), ImageView<float>(), kCamera).empty());
}

TEST_CASE("normals have the same bits in both shapes, at any size, offset and pitch") {
    Random random(7);
    for (int trial = 0; trial < 12; ++trial) {
        const Viewpoint viewpoint =
            through_lens({random.integer(1, 150), random.integer(1, 90)}, trial % 3);
        const auto depth = add_noise(render(room_scene(), viewpoint).depth, kinect_noise(), trial);
        const DepthNormalOptions options = {random.integer(1, 7), 0.1F};
        Queue& gpu = queue(Tuning::Gpu);
        const auto packed =
            gpu.download(depth_to_normals(gpu, gpu.upload(depth), viewpoint.camera, options));
        CHECK(same_bits(packed, normals_of(depth, viewpoint.camera, options, queue(Tuning::Cpu))));

        const StereoCamera stereo = {viewpoint.camera, 0.3};
        const auto disparity = to_16_bit(to_disparity(depth, stereo), 256);
        const auto from_disparity = [&](Queue& on) {
            const auto map = upload_padded(on, disparity);
            return on.download(depth_to_normals(on, {map, DepthEncoding::disparity(stereo)},
                                                stereo.left, options));
        };
        CHECK(same_bits(from_disparity(gpu), from_disparity(queue(Tuning::Cpu))));
    }
}

TEST_CASE("invalid encodings and normal options are refused by name") {
    const auto map = queue().image<float>({4, 4});
    CHECK_THROWS_WITH(DepthView(map, DepthEncoding::depth(-1)), mentions("scale"));
    CHECK_THROWS_WITH(DepthView(map, DepthEncoding::disparity({kCamera})), mentions("baseline"));
    CHECK_THROWS_WITH(DepthView(ImageView<std::uint8_t>(), {}),
                      mentions("8-bit depth needs a scale"));
    CHECK_THROWS_WITH(depth_to_points(queue(), map, {}), mentions("fx"));
    CHECK_THROWS_WITH(depth_to_normals(queue(), map, kCamera, {8}), mentions("radius"));
    CHECK_THROWS_WITH(depth_to_normals(queue(), map, kCamera, {4, 0}), mentions("max_step"));
}
