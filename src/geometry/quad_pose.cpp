// A rectangle's aspect ratio and pose from its four corners.
#include "geometry/eigen.hpp"
#include "geometry/quad.hpp"
#include "runtime/operation.hpp"

#include <cmath>
#include <limits>

namespace ocellus {

namespace {

using namespace detail;

// The standard deviation of the logarithm of an unknown focal length.
constexpr double kFocalSpread = 0.6;
// How far from zero, from noise and warped paper, the cosine of a measured right angle tends to be.
constexpr double kSkewSpread = 0.003;
constexpr int kFocalSteps = 150; // each way, to three standard deviations
constexpr int kMostPoseSteps = 20;

/// The parallelogram in space whose picture four points are.
struct Parallelogram {
    Vector3 across, down, origin;
};

Parallelogram lift(const FourPoints& points) {
    const Matrix3 homography(homography_from_square(points).data());
    return {homography.col(0), homography.col(1), homography.col(2)};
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
        const Vector3 across = shape.across.cwiseProduct(Vector3(1, 1, focal_length));
        const Vector3 down = shape.down.cwiseProduct(Vector3(1, 1, focal_length));
        const double skew = across.normalized().dot(down.normalized()) / kSkewSpread;
        // A skew that no focal length explains must not drive it to an extreme.
        const double cost = 4 * std::log1p(skew * skew / 4) + deviations * deviations;
        if (cost < least_cost) {
            least_cost = cost;
            aspect_ratio = across.norm() / down.norm();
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
Placement square_up(const Vector3& across, const Vector3& down, const Vector3& center,
                    double height) {
    const Vector3 diagonal = (across.normalized() + down.normalized()).normalized();
    const Vector3 other = (across.normalized() - down.normalized()).normalized();
    return {(diagonal + other).normalized(), (diagonal - other).normalized(), center, height};
}

constexpr int kUnknowns = 7; // a small turn, the centre, the height
using Change = Eigen::Matrix<double, kUnknowns, 1>;

/// The normal equations of the corners' reprojection.
struct Equations {
    using Matrix = Eigen::Matrix<double, kUnknowns, kUnknowns>;
    Matrix left = Matrix::Zero();
    Change right = Change::Zero();
    double squared_error = 0;

    void add(const Change& slopes, double error) {
        left += slopes * slopes.transpose();
        right += error * slopes;
        squared_error += error * error;
    }

    Change solve() const { return left.ldlt().solve(right); }
};

Equations reproject(const Placement& placement, const FourPoints& rays, const Intrinsics& camera) {
    constexpr FourPoints kSquare = {{{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}}};
    Equations equations;
    for (std::size_t i = 0; i < 4; ++i) {
        const Vector3 by_height = kSquare[i][1] * placement.down;
        const Vector3 arm = kSquare[i][0] * placement.across + placement.height * by_height;
        const Vector3 corner = placement.center + arm;
        const auto add = [&](const Vector3& slope, double error) {
            Change slopes;
            slopes << arm.cross(slope), slope, slope.dot(by_height);
            equations.add(slopes, error);
        };
        const Vector2 seen = corner.hnormalized();
        add(camera.fx / corner.z() * Vector3(1, 0, -seen.x()), camera.fx * (rays[i][0] - seen.x()));
        add(camera.fy / corner.z() * Vector3(0, 1, -seen.y()), camera.fy * (rays[i][1] - seen.y()));
    }
    return equations;
}

Placement moved(const Placement& from, const Change& change) {
    const Vector3 turn = change.head<3>();
    return square_up(from.across + turn.cross(from.across), from.down + turn.cross(from.down),
                     from.center + change.segment<3>(3), from.height + change[6]);
}

/// Eight coordinates fix a parallelogram; asking for right angles too steadies a small one.
void fit_pose(const FourPoints& rays, const Intrinsics& camera, Quad& quad) {
    const Parallelogram shape = lift(rays);
    const double width = shape.across.norm();
    Placement best = square_up(shape.across, shape.down,
                               1 / width * (shape.origin + 0.5 * (shape.across + shape.down)),
                               shape.down.norm() / width);
    Equations equations = reproject(best, rays, camera);
    for (int step = 0; step < kMostPoseSteps; ++step) {
        const Placement next = moved(best, equations.solve());
        const Equations there = reproject(next, rays, camera);
        if (!(there.squared_error < equations.squared_error && next.height > 0 &&
              next.center.z() > 0)) {
            break;
        }
        best = next;
        equations = there;
    }
    QuadPose pose{};
    Eigen::Map<Matrix3>(pose.rotation.data()) << best.across, best.down,
        best.across.cross(best.down);
    Eigen::Map<Vector3>(pose.center.data()) = best.center;
    pose.error = std::sqrt(equations.squared_error / 4);
    quad.aspect_ratio = 1 / best.height;
    quad.pose = pose;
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
