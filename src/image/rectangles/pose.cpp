// A rectangle's aspect ratio and pose from its four corners.
#include "geometry/quad.hpp"
#include "runtime/operation.hpp"

#include <cmath>
#include <limits>

namespace ocellus {

namespace {

using namespace detail;

// An unknown focal length is taken to be near that of a phone's main camera, in units of the
// picture's longer side, with this standard deviation of its logarithm.
constexpr double kUsualFocalLength = 0.8;
constexpr double kFocalSpread = 0.6;
// How far from zero, from noise and warped paper, the cosine of a measured right angle tends to be.
constexpr double kSkewSpread = 0.003;
constexpr int kFocalSteps = 150; // each way, to three standard deviations
constexpr int kMostPoseSteps = 20;

double dot(Vector3 a, Vector3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

Vector3 cross(Vector3 a, Vector3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

double norm(Vector3 a) {
    return std::sqrt(dot(a, a));
}

Vector3 unit(Vector3 a) {
    return 1 / norm(a) * a;
}

/// Takes the focal length that best makes the angles right. A rectangle with two parallel sides in
/// the picture does not tell it, and gets the usual one.
double guess_aspect_ratio(FourPoints pixels, Size size) {
    for (auto& [x, y] : pixels) {
        x -= 0.5 * (size.width - 1);
        y -= 0.5 * (size.height - 1);
    }
    const Parallelogram shape = lift(pixels);
    double least_cost = std::numeric_limits<double>::infinity();
    double aspect_ratio = 1;
    for (int step = -kFocalSteps; step <= kFocalSteps; ++step) {
        const double deviations = 3.0 * step / kFocalSteps;
        const double focal_length = kUsualFocalLength * std::max(size.width, size.height) *
                                    std::exp(kFocalSpread * deviations);
        const Vector3 across = {shape.across.x, shape.across.y, shape.across.z * focal_length};
        const Vector3 down = {shape.down.x, shape.down.y, shape.down.z * focal_length};
        const double skew = dot(unit(across), unit(down)) / kSkewSpread;
        // A skew that no focal length explains must not drive it to an extreme.
        const double cost = 4 * std::log1p(skew * skew / 4) + deviations * deviations;
        if (cost < least_cost) {
            least_cost = cost;
            aspect_ratio = norm(across) / norm(down);
        }
    }
    return aspect_ratio;
}

/// A rectangle of width 1 in the camera's frame.
struct Placement {
    Vector3 across, down; ///< Unit vectors at a right angle.
    Vector3 center;
    double height = 1;
};

/// Shares out the skew between the two directions.
Placement square_up(Vector3 across, Vector3 down, Vector3 center, double height) {
    const Vector3 diagonal = unit(unit(across) + unit(down));
    const Vector3 other = unit(unit(across) + -1 * unit(down));
    return {unit(diagonal + other), unit(diagonal + -1 * other), center, height};
}

constexpr std::size_t kUnknowns = 7; // a small turn, the centre, the height
using Change = std::array<double, kUnknowns>;

/// The normal equations of the corners' reprojection, with the right-hand side as a last column.
struct Equations {
    std::array<std::array<double, kUnknowns + 1>, kUnknowns> rows{};
    double squared_error = 0;

    void add(const Change& slopes, double error) {
        for (std::size_t i = 0; i < kUnknowns; ++i) {
            for (std::size_t j = 0; j < kUnknowns; ++j) {
                rows[i][j] += slopes[i] * slopes[j];
            }
            rows[i][kUnknowns] += slopes[i] * error;
        }
        squared_error += error * error;
    }

    /// Gauss-Jordan elimination; the matrix is positive definite, so it needs no pivoting.
    Change solve() {
        for (std::size_t pivot = 0; pivot < kUnknowns; ++pivot) {
            for (std::size_t i = 0; i < kUnknowns; ++i) {
                const double factor = i == pivot ? 0 : rows[i][pivot] / rows[pivot][pivot];
                for (std::size_t j = pivot; j <= kUnknowns; ++j) {
                    rows[i][j] -= factor * rows[pivot][j];
                }
            }
        }
        Change change;
        for (std::size_t i = 0; i < kUnknowns; ++i) {
            change[i] = rows[i][kUnknowns] / rows[i][i];
        }
        return change;
    }
};

Equations reproject(const Placement& placement, const FourPoints& rays, const Intrinsics& camera) {
    constexpr FourPoints kSquare = {{{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}}};
    Equations equations;
    for (std::size_t i = 0; i < 4; ++i) {
        const Vector3 by_height = kSquare[i][1] * placement.down;
        const Vector3 arm = kSquare[i][0] * placement.across + placement.height * by_height;
        const Vector3 corner = placement.center + arm;
        const auto add = [&](Vector3 slope, double error) {
            const Vector3 by_turn = cross(arm, slope);
            equations.add(
                {by_turn.x, by_turn.y, by_turn.z, slope.x, slope.y, slope.z, dot(slope, by_height)},
                error);
        };
        const double x = corner.x / corner.z;
        const double y = corner.y / corner.z;
        add(camera.fx / corner.z * Vector3{1, 0, -x}, camera.fx * (rays[i][0] - x));
        add(camera.fy / corner.z * Vector3{0, 1, -y}, camera.fy * (rays[i][1] - y));
    }
    return equations;
}

Placement moved(const Placement& from, const Change& change) {
    const Vector3 turn = {change[0], change[1], change[2]};
    return square_up(from.across + cross(turn, from.across), from.down + cross(turn, from.down),
                     from.center + Vector3{change[3], change[4], change[5]},
                     from.height + change[6]);
}

/// Eight coordinates fix a parallelogram; asking for right angles too steadies a small one.
void fit_pose(const FourPoints& rays, const Intrinsics& camera, Quad& quad) {
    const Parallelogram shape = lift(rays);
    const double width = norm(shape.across);
    Placement best = square_up(shape.across, shape.down,
                               1 / width * (shape.origin + 0.5 * (shape.across + shape.down)),
                               norm(shape.down) / width);
    Equations equations = reproject(best, rays, camera);
    for (int step = 0; step < kMostPoseSteps; ++step) {
        const Placement next = moved(best, equations.solve());
        const Equations there = reproject(next, rays, camera);
        if (!(there.squared_error < equations.squared_error && next.height > 0 &&
              next.center.z > 0)) {
            break;
        }
        best = next;
        equations = there;
    }
    const auto& [across, down, center, height] = best;
    const Vector3 inward = cross(across, down);
    quad.aspect_ratio = 1 / height;
    quad.pose = QuadPose{
        {across.x, down.x, inward.x, across.y, down.y, inward.y, across.z, down.z, inward.z},
        {center.x, center.y, center.z},
        std::sqrt(equations.squared_error / 4)};
}

} // namespace

Quad measure_quad(const Corners& corners, Size size, const std::optional<Intrinsics>& camera) {
    constexpr std::string_view kOperation = "measure_quad";
    require(!size.empty(), kOperation, "the picture's size must not be empty");
    const FourPoints rays = checked_rays(kOperation, corners, camera);
    Quad quad;
    quad.corners = corners;
    if (camera) {
        fit_pose(rays, *camera, quad);
    } else {
        quad.aspect_ratio = guess_aspect_ratio(rays, size);
    }
    return quad;
}

} // namespace ocellus
