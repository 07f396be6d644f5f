#include "scenes/stereo.hpp"

#include "scenes/freespace.hpp"
#include "scenes/image_checks.hpp"
#include "scenes/random.hpp"

namespace ocellus::scenes {
namespace {

/// From -1 to 1, smooth, and unrelated at points a unit apart.
double value_noise(Vec3 point) {
    const Vec3 cell{std::floor(point.x), std::floor(point.y), std::floor(point.z)};
    const Vec3 within = point - cell;
    double sum = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const int x = corner & 1;
        const int y = corner >> 1 & 1;
        const int z = corner >> 2;
        const double number = ((cell.x + x) * 65521 + cell.y + y) * 65521 + cell.z + z;
        Random random(static_cast<std::uint64_t>(static_cast<std::int64_t>(number)));
        sum += random.uniform(-1, 1) * (x != 0 ? within.x : 1 - within.x) *
               (y != 0 ? within.y : 1 - within.y) * (z != 0 ? within.z : 1 - within.z);
    }
    return sum;
}

/// The three finest octaves that a pixel of `footprint` metres resolves, faded in and out.
double texture(Vec3 point, double footprint) {
    const double level = std::log2(1.5 * footprint);
    const double finest = std::floor(level);
    const std::array weights{1 - (level - finest), 1.0, level - finest};
    double sum = 0;
    for (int octave = 0; octave < 3; ++octave) {
        sum += weights.at(octave) * value_noise(point * std::exp2(-finest - octave));
    }
    return sum;
}

/// Column `axis` of the pose's rotation: where that axis of the camera points in the world.
Vec3 axis_of(const Pose& pose, std::size_t axis) {
    return {pose.rotation.at(axis), pose.rotation.at(3 + axis), pose.rotation.at(6 + axis)};
}

} // namespace

HostImage<std::uint8_t> textured_picture(const Scene& scene, const Viewpoint& viewpoint) {
    const Rendering seen = render(scene, viewpoint);
    const Pose pose = pose_of(viewpoint);
    HostImage<std::uint8_t> picture(viewpoint.size);
    for_each_pixel(picture.size(), [&](int u, int v) {
        double level = seen.color(u, v).g;
        if (const double depth = seen.depth(u, v); depth > 0) {
            const auto [x, y] = pixel_ray(viewpoint.camera, u, v);
            const Vec3 ray =
                (axis_of(pose, 0) * x + axis_of(pose, 1) * y + axis_of(pose, 2)) * depth;
            const double footprint = std::sqrt(dot(ray, ray)) / viewpoint.camera.fx;
            level = 40 + 0.7 * level + 40 * texture(viewpoint.position + ray, footprint);
        }
        picture(u, v) = static_cast<std::uint8_t>(std::clamp(level, 0.0, 255.0));
    });
    return picture;
}

StereoPair street_pair(Size size) {
    const Scene scene = street_scene();
    const Viewpoint left = street_viewpoint(size);
    Viewpoint right = left;
    right.position.y -= kStreetBaseline;
    const StereoCamera camera{left.camera, kStreetBaseline, 0};
    return {textured_picture(scene, left), textured_picture(scene, right),
            to_disparity(render(scene, left).depth, camera), camera};
}

StereoPair board_pair(Size size, int far, int near, unsigned seed) {
    const auto is_board = [&](int x, int y) {
        return std::abs(2 * x - size.width) < size.width / 3 &&
               std::abs(2 * y - size.height) < size.height / 2;
    };
    const auto level = [&](int x, int y, bool on_board) {
        const auto place = static_cast<std::uint64_t>((std::int64_t{y} << 24) + x);
        return static_cast<std::uint8_t>(
            Random(place * 2 + (on_board ? 1 : 0) + (std::uint64_t{seed} << 48)).bits());
    };
    StereoPair pair{
        HostImage<std::uint8_t>(size), HostImage<std::uint8_t>(size), HostImage<float>(size), {}};
    for_each_pixel(size, [&](int x, int y) {
        pair.left(x, y) = level(x, y, is_board(x, y));
        const bool shows_board = is_board(x + near, y);
        pair.right(x, y) = level(x + (shows_board ? near : far), y, shows_board);
        const int disparity = is_board(x, y) ? near : far;
        const bool is_hidden = !is_board(x, y) && is_board(x - far + near, y);
        const bool is_outside = x - disparity < 0 || x - disparity >= size.width;
        pair.disparity(x, y) = is_hidden || is_outside ? 0 : static_cast<float>(disparity);
    });
    return pair;
}

StereoRig rig_of(const Viewpoint& left, const Viewpoint& right) {
    StereoRig rig{left.camera, right.camera};
    for (std::size_t row = 0; row < 3; ++row) {
        const Vec3 axis = axis_of(pose_of(right), row);
        for (std::size_t column = 0; column < 3; ++column) {
            rig.rotation.at(3 * row + column) = dot(axis, axis_of(pose_of(left), column));
        }
        rig.translation.at(row) = dot(axis, left.position - right.position);
    }
    return rig;
}

DisparityScore score_disparity(const HostImage<float>& found, const HostImage<float>& truth,
                               double tolerance) {
    double known = 0;
    double kept = 0;
    double wrong = 0;
    for_each_pixel(truth.size(), [&](int x, int y) {
        if (truth(x, y) != 0) {
            ++known;
            kept += std::isnan(found(x, y)) ? 0 : 1;
            wrong += std::abs(found(x, y) - truth(x, y)) > tolerance ? 1 : 0;
        }
    });
    return {kept / known, wrong / std::max(kept, 1.0)};
}

} // namespace ocellus::scenes
