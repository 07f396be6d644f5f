#include "scenes/plane_checks.hpp"

#include "scenes/image_checks.hpp"

#include <algorithm>
#include <cmath>

namespace ocellus::scenes {
namespace {

constexpr double kLargeShare = 0.02;
constexpr int kSilhouetteWidth = 2;
constexpr double kSilhouetteStep = 0.03;

bool is_on_silhouette(const Rendering& truth, int x, int y) {
    bool found = false;
    for_each_pixel({2 * kSilhouetteWidth + 1, 2 * kSilhouetteWidth + 1}, [&](int i, int j) {
        const int u = std::clamp(x + i - kSilhouetteWidth, 0, truth.depth.width() - 1);
        const int v = std::clamp(y + j - kSilhouetteWidth, 0, truth.depth.height() - 1);
        found |=
            truth.objects(u, v) != truth.objects(x, y) &&
            std::abs(truth.depth(u, v) - truth.depth(x, y)) > kSilhouetteStep * truth.depth(x, y);
    });
    return found;
}

} // namespace

HostPlanes::HostPlanes(Queue& queue, const Planes& result)
    : labels(queue.download(result.labels)), planes(queue.download(result.planes)),
      depth(queue.download(result.depth)), normals(queue.download(result.normals)),
      depth_noise(result.depth_noise) {}

std::vector<PlaneMatch> match_large_planes(const Rendering& truth, const HostPlanes& found) {
    std::vector<PlaneMatch> matches;
    for (int id = 0; id < static_cast<int>(truth.planes.size()); ++id) {
        PlaneMatch match;
        match.true_plane = id;
        std::vector<int> overlaps(found.planes.size());
        for_each_pixel(truth.depth.size(), [&](int x, int y) {
            match.pixels += truth.plane_ids(x, y) == id ? 1 : 0;
            if (truth.plane_ids(x, y) == id && found.labels(x, y) != kNoPlane) {
                ++overlaps.at(found.labels(x, y));
            }
        });
        if (match.pixels < kLargeShare * static_cast<double>(truth.depth.size().area())) {
            continue;
        }
        for (std::size_t i = 0; i < overlaps.size(); ++i) {
            const Plane& plane = found.planes[i];
            match.found += 2 * overlaps[i] > plane.pixels ? 1 : 0;
            if (const double covered = 1.0 * overlaps[i] / match.pixels; covered > match.covered) {
                match.covered = covered;
                match.degrees = degrees_between(to_vec3(plane.normal), truth.planes[id].normal);
                match.metres = std::abs(plane.distance - truth.planes[id].distance);
            }
        }
        matches.push_back(match);
    }
    return matches;
}

double error_on_planes(const Rendering& truth, const HostImage<float>& depth) {
    double squares = 0;
    int count = 0;
    for_each_pixel(depth.size(), [&](int x, int y) {
        if (truth.plane_ids(x, y) >= 0 && depth(x, y) > 0 && !is_on_silhouette(truth, x, y)) {
            squares += std::pow(depth(x, y) - truth.depth(x, y), 2);
            ++count;
        }
    });
    return std::sqrt(squares / count);
}

} // namespace ocellus::scenes
