// Cameras, and the points and normals of depth and disparity maps.

#include <ocellus/camera.hpp>
#include <ocellus/depth.hpp>

#include "check.hpp"
#include "scenes.hpp"

#include <variant>

namespace released {
using namespace ocellus;

void fields_and_defaults() {
    const Distortion d{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, LensModel::Fisheye};
    CHECK(d.k1 == 1 && d.k2 == 2 && d.p1 == 3 && d.p2 == 4 && d.k3 == 5 && d.k4 == 6);
    CHECK(d.k5 == 7 && d.k6 == 8 && d.s1 == 9 && d.s2 == 10 && d.s3 == 11 && d.s4 == 12);
    const Intrinsics camera{1, 2, 3, 4, d};
    CHECK(camera.fx == 1 && camera.fy == 2 && camera.cx == 3 && camera.cy == 4);
    const StereoCamera pair{camera, 5, 6};
    CHECK(pair.left.distortion.k1 == 1 && pair.baseline == 5 && pair.disparity_offset == 6);
    CHECK(Distortion{}.model == LensModel::RadialTangential && Intrinsics{}.fx == 0);
    CHECK(StereoCamera{}.baseline == 0 && StereoCamera{}.disparity_offset == 0);

    for (const auto& e : DefaultAnd<DepthEncoding>({DepthEncoding::Kind::Depth, 0, 0, 0, 0})) {
        CHECK(e.kind == DepthEncoding::Kind::Depth && e.scale == 0 && e.stored_offset == 0);
        CHECK(e.baseline == 0 && e.disparity_offset == 0);
    }
    for (const auto& o : DefaultAnd<DepthNormalOptions>({4, 0.03F})) {
        CHECK(o.radius == 4 && o.max_step == 0.03F);
    }
}

void lenses() {
    Intrinsics camera{100, 100, 0, 0};
    validate(camera);
    CHECK(throws<InvalidArgument>([] { validate(Intrinsics{}); }));
    CHECK(!is_distorted(camera) && project(camera, 1, 0, 2) == std::array<double, 2>{50, 0});
    camera.distortion.k1 = 0.1;
    CHECK(is_distorted(camera) && about(project(camera, 1, 0, 2)[0], 51.25));
    CHECK(about(pixel_ray(camera, 51.25, 0)[0], 0.5));
    camera.distortion = {};
    camera.distortion.model = LensModel::Fisheye;
    CHECK(about(pixel_ray(camera, 50, 0)[0], std::tan(0.5)));

    const StereoCamera pair =
        stereo_from_reprojection({1, 0, 0, -80, 0, 1, 0, -60, 0, 0, 0, 130, 0, 0, 10, 0});
    CHECK(about(pair.left.fx, 130) && about(pair.left.cx, 80) && about(pair.baseline, 0.1));
}

void encodings(Queue& queue) {
    const auto metres = [&](const DepthView& depth) {
        return queue.download(depth_to_meters(queue, depth, kCamera))(0, 0);
    };
    const auto stored = queue.upload(HostImage<std::uint16_t>({2, 1}, 2560));
    const StereoCamera pair{kCamera, 0.1};
    CHECK(about(metres(stored), 2.56) && about(metres({stored, DepthEncoding::depth()}), 2.56));
    CHECK(about(metres({stored, DepthEncoding::depth(5000)}), 0.512));
    CHECK(about(metres({stored, DepthEncoding::disparity(pair)}), 1.3));
    CHECK(about(metres({stored, DepthEncoding::disparity({kCamera, 0.1, 3}, 256)}), 1));
    CHECK(about(metres({stored, DepthEncoding::cityscapes(pair)}), 13 * 256 / 2559.0));
    CHECK(DepthEncoding::disparity(pair).kind == DepthEncoding::Kind::Disparity);
    CHECK(about(metres(queue.upload(HostImage<float>({1, 1}, 1.5F))), 1.5));
    const auto bytes = queue.upload(HostImage<std::uint8_t>({1, 1}, 30));
    CHECK(about(metres({bytes, DepthEncoding::depth(10)}), 3));

    const DepthView view(stored);
    const DepthView::Pixels& pixels = view.pixels();
    CHECK(std::get<ImageView<std::uint16_t>>(pixels).memory() == stored.memory());
    CHECK(view.encoding().scale == 1000 && view.size() == Size{2, 1});
}

void the_room(Queue& queue) {
    const Image<float> depth = queue.upload(room_depth());
    const Image<Float3> points = depth_to_points(queue, depth, kCamera);
    const Float3 point = queue.download(points)(80, kFloorRow);
    CHECK(about(point.y * kCos + point.z * kSin, 0.6) && about(point.x, point.z * 0.5 / 130));
    const Image<Float3> normals = depth_to_normals(queue, depth, kCamera);
    CHECK(about3(queue.download(normals)(80, kFloorRow), kFloorNormal, 0.01));

    const auto metres = queue.image<float>(kSize);
    CHECK(depth_to_meters(queue, depth, kCamera, metres).memory() == metres.memory());
    CHECK(depth_to_points(queue, depth, kCamera, points).memory() == points.memory());
    CHECK(depth_to_normals(queue, depth, kCamera, {}, normals).memory() == normals.memory());
}

} // namespace released

int main() {
    ocellus::Queue queue{ocellus::Context()};
    released::fields_and_defaults();
    released::lenses();
    released::encodings(queue);
    released::the_room(queue);
    return released::exit_status();
}
