// Ray-cast scenes whose geometry is known exactly. The world has x forward, y left and z up, in
// metres, and the floor is z = 0.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include <ocellus/camera.hpp>
#include <ocellus/host_image.hpp>

namespace ocellus::scenes {

struct Vec3 {
    double x = 0, y = 0, z = 0;
};

inline Vec3 operator+(Vec3 a, Vec3 b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
inline Vec3 operator-(Vec3 a, Vec3 b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}
inline Vec3 operator*(Vec3 a, double factor) {
    return {a.x * factor, a.y * factor, a.z * factor};
}
inline double dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
inline Vec3 to_vec3(Float3 v) {
    return {v.x, v.y, v.z};
}
double degrees_between(Vec3 a, Vec3 b);

/// The points p with normal . p + distance = 0.
struct TruePlane {
    Vec3 normal;
    double distance = 0;
};

struct Scene {
    /// Unbounded, and visible from the side that its normal points to.
    struct Plane {
        Vec3 point, normal;
        Rgb8 color = {150, 150, 150};
    };
    struct Box {
        Vec3 center, size;
        double yaw = 0; ///< Degrees to the left.
        Rgb8 color = {190, 110, 60};
    };
    struct Sphere {
        Vec3 center;
        double radius = 0;
        Rgb8 color = {60, 110, 200};
    };
    /// An upright cylinder.
    struct Pole {
        Vec3 foot;
        double radius = 0, height = 0;
        Rgb8 color = {210, 200, 70};
    };

    std::vector<Plane> planes;
    std::vector<Box> boxes;
    std::vector<Sphere> spheres;
    std::vector<Pole> poles;
    std::vector<Box> pits; ///< Cut out of the planes; let each reach a little above the floor.
};

/// A camera in the world. The angles are degrees: yaw to the left, pitch down, right side down.
struct Viewpoint {
    Intrinsics camera;
    Size size;
    Vec3 position;
    double pitch = 0, roll = 0, yaw = 0;
};

struct Rendering {
    HostImage<Rgb8> color;
    HostImage<float> depth;            ///< z in metres; 0 where the ray meets nothing.
    HostImage<Float3> normals;         ///< In the camera frame, facing it; NaN likewise.
    HostImage<std::int32_t> objects;   ///< Counting planes, boxes, spheres, poles, pits; or -1.
    HostImage<std::int32_t> plane_ids; ///< Into `planes`; -1 on curved surfaces and the sky.
    std::vector<TruePlane> planes; ///< In the camera frame: the scene's planes, then flat faces.
};

Rendering render(const Scene& scene, const Viewpoint& viewpoint);

/// A spinning lidar, whose beams are spread evenly between two elevations. Angles are as a
/// Viewpoint's.
struct Lidar {
    Vec3 position;
    int beams = 16, bearings = 900;
    double lowest = -15, highest = 15;
    double pitch = 0, roll = 0, yaw = 0;
    double max_range = 120;
};

struct Sweep {
    std::vector<Float3> points; ///< In the lidar's frame; rays that meet nothing are left out.
    std::vector<Vec3> places;   ///< The same in the world.
    std::vector<std::int32_t> objects; ///< As in a Rendering.
};

Sweep sweep_of(const Scene& scene, const Lidar& lidar);

/// The floor alone.
Scene floor_scene();

/// A floor, three walls and a ceiling around a cabinet, a crate, a ball and a pole.
Scene room_scene();

/// A street between two house fronts, with parked cars, posts and a low box in the lane.
Scene street_scene();

/// A Kinect's view, scaled to `size`, of `room_scene`.
Viewpoint room_viewpoint(Size size = {640, 480});

/// KITTI's left camera, 1.65 m up, scaled to `size`.
Viewpoint street_viewpoint(Size size = {1242, 375});
constexpr double kStreetBaseline = 0.54;

/// The errors of a triangulating sensor, which are even in inverse depth.
struct SensorNoise {
    double sigma = 0;    ///< Of 1 / z, so that of z is sigma * z^2.
    double step = 0;     ///< 1 / z is rounded to multiples of this.
    double jitter = 0;   ///< Sigma, in pixels, of where a pixel samples; it frays edges.
    double holes = 0;    ///< Share of the pixels lost, in small patches.
    double outliers = 0; ///< Share of the pixels with an arbitrary depth.
    double max_depth = std::numeric_limits<double>::infinity();
};

/// A first-generation Kinect: 1.4 mm at 1 m before rounding to its 1/8-pixel disparity steps.
SensorNoise kinect_noise();

/// A stereo matcher with `sigma_pixels` of disparity noise, 1/16-pixel steps, 5% holes, 2%
/// outliers.
SensorNoise stereo_noise(const StereoCamera& stereo, double sigma_pixels = 0.25);

HostImage<float> add_noise(const HostImage<float>& depth, const SensorNoise& noise, unsigned seed);

/// Adds Gaussian noise of `sigma` levels to each channel.
HostImage<Rgb8> add_noise(const HostImage<Rgb8>& color, double sigma, unsigned seed);

/// Disparity in pixels; 0 without depth.
HostImage<float> to_disparity(const HostImage<float>& depth, const StereoCamera& stereo);

/// round(value * scale), as in a 16-bit PNG; 0 if that does not fit.
HostImage<std::uint16_t> to_16_bit(const HostImage<float>& values, double scale);

} // namespace ocellus::scenes
