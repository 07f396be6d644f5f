#include "scenes/scene.hpp"

#include "scenes/angles.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace ocellus::scenes {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();
constexpr int kBoxFaces = 6;
constexpr Rgb8 kSky = {175, 205, 235};

// Three orthogonal unit vectors, in world coordinates.
struct Axes {
    Vec3 x, y, z;

    Vec3 to_world(Vec3 v) const { return x * v.x + y * v.y + z * v.z; }
    Vec3 from_world(Vec3 v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }
};

Vec3 unit(Vec3 v) {
    return v * (1 / std::sqrt(dot(v, v)));
}

// Turns `a` toward `b` in their common plane.
void turn(Vec3& a, Vec3& b, double degrees) {
    const double cosine = std::cos(degrees * kDegree);
    const double sine = std::sin(degrees * kDegree);
    const Vec3 turned = a * cosine + b * sine;
    b = b * cosine - a * sine;
    a = turned;
}

Axes camera_axes(const Viewpoint& viewpoint) {
    Axes axes = {{0, -1, 0}, {0, 0, -1}, {1, 0, 0}};
    turn(axes.x, axes.z, viewpoint.yaw);
    turn(axes.z, axes.y, viewpoint.pitch);
    turn(axes.x, axes.y, viewpoint.roll);
    return axes;
}

// A box as three slabs. Face 2 i looks along axis i, and face 2 i + 1 against it.
struct Slabs {
    Vec3 center;
    std::array<Vec3, 3> axes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    std::array<double, 3> half;

    explicit Slabs(const Scene::Box& box)
        : center(box.center), half{box.size.x / 2, box.size.y / 2, box.size.z / 2} {
        turn(axes[0], axes[1], box.yaw);
    }
    Vec3 normal(int face) const { return axes.at(face / 2) * (face % 2 == 0 ? 1 : -1); }
    Vec3 face_center(int face) const { return center + normal(face) * half.at(face / 2); }
};

struct Ray {
    Vec3 origin, direction; // scaled so that the parameter is the camera's z

    Vec3 at(double t) const { return origin + direction * t; }
};

struct Passage {
    double enter = -kNever, leave = kNever;
    int enter_face = 0, leave_face = 0;
};

Passage pass_through(const Slabs& box, const Ray& ray) {
    Passage passage;
    for (int axis = 0; axis < 3; ++axis) {
        const double speed = dot(ray.direction, box.axes.at(axis));
        const double start = dot(ray.origin - box.center, box.axes.at(axis));
        const double ahead = std::copysign(box.half.at(axis), speed);
        const int backwards = std::signbit(speed) ? 1 : 0;
        if (const double t = (-ahead - start) / speed; t > passage.enter) {
            passage.enter = t;
            passage.enter_face = 2 * axis + 1 - backwards;
        }
        if (const double t = (ahead - start) / speed; t < passage.leave) {
            passage.leave = t;
            passage.leave_face = 2 * axis + backwards;
        }
    }
    return passage;
}

// Where a ray from `offset` first comes within `radius` of the origin.
double reach_radius(Vec3 offset, Vec3 direction, double radius) {
    const double a = dot(direction, direction);
    const double b = dot(offset, direction);
    const double discriminant = b * b - a * (dot(offset, offset) - radius * radius);
    return discriminant > 0 ? (-b - std::sqrt(discriminant)) / a : kNever;
}

struct Hit {
    double t = kNever;
    Vec3 normal;
    Rgb8 color = kSky;
    int object = -1, plane = -1;

    void offer(const Hit& other) {
        if (other.t > 0 && other.t < t) {
            *this = other;
        }
    }
};

// Objects and planes are numbered in the order: planes, boxes, spheres, poles, pits.
class Tracer {
public:
    explicit Tracer(const Scene& scene)
        : scene_(scene), boxes_(scene.boxes.begin(), scene.boxes.end()),
          pits_(scene.pits.begin(), scene.pits.end()) {}

    std::vector<Scene::Plane> planes() const {
        std::vector<Scene::Plane> all = scene_.planes;
        const auto add_faces = [&](const std::vector<Slabs>& boxes, double side) {
            for (const Slabs& box : boxes) {
                for (int face = 0; face < kBoxFaces; ++face) {
                    all.push_back({box.face_center(face), box.normal(face) * side});
                }
            }
        };
        add_faces(boxes_, 1);
        for (const auto& pole : scene_.poles) {
            all.push_back({pole.foot + Vec3{0, 0, pole.height}, {0, 0, 1}});
        }
        add_faces(pits_, -1);
        return all;
    }

    Hit trace(const Ray& ray) const {
        Hit ground;
        int object = 0;
        int plane = 0;
        for (const auto& flat : scene_.planes) {
            const double approach = dot(flat.normal, ray.direction);
            const double t =
                approach < 0 ? dot(flat.normal, flat.point - ray.origin) / approach : kNever;
            ground.offer({t, unit(flat.normal), flat.color, object++, plane++});
        }
        Hit hit;
        for (std::size_t i = 0; i < boxes_.size(); ++i, ++object, plane += kBoxFaces) {
            const Passage passage = pass_through(boxes_[i], ray);
            if (passage.enter > passage.leave) {
                continue;
            }
            hit.offer({passage.enter, boxes_[i].normal(passage.enter_face), scene_.boxes[i].color,
                       object, plane + passage.enter_face});
        }
        for (const auto& sphere : scene_.spheres) {
            const double t = reach_radius(ray.origin - sphere.center, ray.direction, sphere.radius);
            hit.offer(
                {t, (ray.at(t) - sphere.center) * (1 / sphere.radius), sphere.color, object++, -1});
        }
        for (const auto& pole : scene_.poles) {
            hit.offer(hit_pole(pole, ray, object++, plane++));
        }
        for (std::size_t i = 0; i < pits_.size(); ++i, ++object, plane += kBoxFaces) {
            const Passage passage = pass_through(pits_[i], ray);
            if (ground.t < passage.enter || ground.t > passage.leave) {
                continue;
            }
            ground = {passage.leave, pits_[i].normal(passage.leave_face) * -1, scene_.pits[i].color,
                      object, plane + passage.leave_face};
        }
        hit.offer(ground);
        return hit;
    }

private:
    static Hit hit_pole(const Scene::Pole& pole, const Ray& ray, int object, int top_plane) {
        const auto level = [](Vec3 v) { return Vec3{v.x, v.y, 0}; };
        Hit hit;
        const double side =
            reach_radius(level(ray.origin - pole.foot), level(ray.direction), pole.radius);
        if (const Vec3 at = ray.at(side) - pole.foot; at.z >= 0 && at.z <= pole.height) {
            hit.offer({side, level(at) * (1 / pole.radius), pole.color, object, -1});
        }
        const double top = (pole.foot.z + pole.height - ray.origin.z) / ray.direction.z;
        const Vec3 from_axis = level(ray.at(top) - pole.foot);
        if (ray.direction.z < 0 && dot(from_axis, from_axis) <= pole.radius * pole.radius) {
            hit.offer({top, {0, 0, 1}, pole.color, object, top_plane});
        }
        return hit;
    }

    const Scene& scene_;
    std::vector<Slabs> boxes_, pits_;
};

// One distant light, and a faint pattern fixed to the world so that no surface is of one colour.
Rgb8 shade(const Hit& hit, Vec3 point) {
    const double light = 0.72 + 0.28 * dot(hit.normal, unit({-0.5, 0.35, 0.8}));
    const double pattern =
        1 + 0.03 * std::sin(7 * point.x + 3 * point.z) * std::sin(6 * point.y - 4 * point.z);
    const auto lit = [&](std::uint8_t level) {
        return static_cast<std::uint8_t>(std::min(255.0, level * light * pattern));
    };
    return {lit(hit.color.r), lit(hit.color.g), lit(hit.color.b)};
}

Float3 to_float3(Vec3 v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

} // namespace

double degrees_between(Vec3 a, Vec3 b) {
    const Vec3 apart = unit(a) - unit(b);
    const Vec3 together = unit(a) + unit(b);
    return 2 * std::atan2(std::sqrt(dot(apart, apart)), std::sqrt(dot(together, together))) /
           kDegree;
}

Rendering render(const Scene& scene, const Viewpoint& viewpoint) {
    const Size size = viewpoint.size;
    const Axes axes = camera_axes(viewpoint);
    const Tracer tracer(scene);
    Rendering out = {HostImage<Rgb8>(size),         HostImage<float>(size),
                     HostImage<Float3>(size),       HostImage<std::int32_t>(size),
                     HostImage<std::int32_t>(size), {}};
    for (const auto& plane : tracer.planes()) {
        const Vec3 normal = unit(plane.normal);
        out.planes.push_back(
            {axes.from_world(normal), dot(normal, viewpoint.position - plane.point)});
    }
    const double none = std::numeric_limits<double>::quiet_NaN();
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            const auto [right, down] = pixel_ray(viewpoint.camera, x, y);
            const Ray ray = {viewpoint.position, axes.to_world({right, down, 1})};
            const Hit hit = std::isnan(right) ? Hit{} : tracer.trace(ray);
            const bool seen = hit.object >= 0;
            out.color(x, y) = seen ? shade(hit, ray.at(hit.t)) : kSky;
            out.depth(x, y) = seen ? static_cast<float>(hit.t) : 0;
            out.normals(x, y) =
                to_float3(seen ? axes.from_world(hit.normal) : Vec3{none, none, none});
            out.objects(x, y) = hit.object;
            out.plane_ids(x, y) = hit.plane;
        }
    }
    return out;
}

Sweep sweep_of(const Scene& scene, const Lidar& lidar) {
    const Tracer tracer(scene);
    const Axes axes = camera_axes({{}, {}, {}, lidar.pitch, lidar.roll, lidar.yaw});
    const double between_beams = (lidar.highest - lidar.lowest) / std::max(lidar.beams - 1, 1);
    Sweep sweep;
    for (int beam = 0; beam < lidar.beams; ++beam) {
        const double elevation = (lidar.lowest + beam * between_beams) * kDegree;
        for (int step = 0; step < lidar.bearings; ++step) {
            const double bearing = (step + 0.3) * 360 / lidar.bearings * kDegree;
            const Vec3 own = Vec3{std::cos(bearing), std::sin(bearing), std::tan(elevation)} *
                             std::cos(elevation);
            const Ray ray{lidar.position, axes.to_world({-own.y, -own.z, own.x})};
            if (const Hit hit = tracer.trace(ray); hit.t < lidar.max_range) {
                sweep.points.push_back(to_float3(own * hit.t));
                sweep.places.push_back(ray.at(hit.t));
                sweep.objects.push_back(hit.object);
            }
        }
    }
    return sweep;
}

Scene floor_scene() {
    Scene scene;
    scene.planes = {{{0, 0, 0}, {0, 0, 1}}};
    return scene;
}

Scene room_scene() {
    Scene scene;
    scene.planes = {{{0, 0, 0}, {0, 0, 1}, {170, 135, 100}},
                    {{4, 0, 0}, {-1, 0, 0}, {225, 220, 205}},
                    {{0, 1.9, 0}, {0, -1, 0}, {225, 220, 205}},
                    {{0, -2.2, 0}, {0, 1, 0}, {190, 210, 200}},
                    {{0, 0, 2.6}, {0, 0, -1}, {245, 245, 245}}};
    scene.boxes = {{{3.65, -0.5, 0.6}, {0.7, 1.1, 1.2}, 0, {130, 85, 60}},
                   {{2.4, 1.05, 0.275}, {0.6, 0.6, 0.55}, -12, {200, 70, 60}}};
    scene.spheres = {{{2.3, -0.2, 0.32}, 0.32}};
    scene.poles = {{{3.0, 0.5, 0}, 0.06, 2.6}};
    return scene;
}

Scene street_scene() {
    Scene scene;
    scene.planes = {{{0, 0, 0}, {0, 0, 1}, {110, 110, 115}}};
    scene.boxes = {{{35, 13, 5}, {70, 8, 10}, 0, {215, 185, 150}},
                   {{35, -11, 4}, {70, 8, 8}, 0, {185, 125, 105}},
                   {{12, -4.2, 0.75}, {4.3, 1.8, 1.5}, 0, {190, 45, 45}},
                   {{19, -4.4, 0.8}, {4.5, 1.8, 1.6}, 3, {225, 225, 230}},
                   {{24, 2.6, 1.1}, {5, 2, 2.2}, 0, {55, 95, 175}},
                   {{11, 0.6, 0.2}, {0.5, 0.6, 0.4}, 25, {200, 150, 80}}};
    scene.poles = {{{10, 5, 0}, 0.08, 4}, {{17, 5.2, 0}, 0.08, 4}, {{28, -5.8, 0}, 0.08, 4}};
    return scene;
}

Viewpoint room_viewpoint(Size size) {
    const double focal = 525.0 * std::max(size.width / 640.0, size.height / 480.0);
    const Intrinsics camera = {focal, focal, (size.width - 1) / 2.0, (size.height - 1) / 2.0};
    return {camera, size, {0, 0, 1.35}, 16, 2, 11};
}

Viewpoint street_viewpoint(Size size) {
    const double across = size.width / 1242.0;
    const double down = size.height / 375.0;
    return {{721.5 * across, 721.5 * down, 609.6 * across, 172.9 * down}, size, {0, 0, 1.65}};
}

} // namespace ocellus::scenes
