// Gauss-Newton steps from coarse to fine, and the verdict on where they end.
#include "cloud/register/icp.hpp"

#include "geometry/eigen.hpp"

namespace ocellus::detail {
namespace {

using Vector6 = Eigen::Matrix<double, kIcpUnknowns, 1>;
using Matrix6 = Eigen::Matrix<double, kIcpUnknowns, kIcpUnknowns>;

struct Round {
    double reach;            ///< In `max_distance`.
    std::size_t most_points; ///< Of the source.
    double loss_scale;       ///< In this round's own distance, as is `tolerance`.
    double tolerance;        ///< A shorter step ends the round.
    int most_steps;
};

constexpr std::array<Round, 3> kRounds{{
    {4, 2048, 0.25, 1e-2, 15},
    {2, 4096, 0.15, 5e-3, 15},
    {1, kIcpMostPoints, 0.1, 1e-3, INT32_MAX},
}};

Matrix6 symmetric_matrix(const std::vector<double>& lower_triangle) {
    Matrix6 matrix;
    std::size_t next = 0;
    for (int row = 0; row < kIcpUnknowns; ++row) {
        for (int column = 0; column <= row; ++column) {
            matrix(row, column) = matrix(column, row) = lower_triangle[next++];
        }
    }
    return matrix;
}

// A trace of damping keeps a motion that nothing resists at rest.
Vector6 solve_step(const std::vector<double>& sums) {
    constexpr double kDamping = 1e-6;
    Matrix6 matrix = symmetric_matrix(sums);
    matrix.diagonal().array() += kDamping * (matrix.trace() + 1);
    return matrix.llt().solve(Vector6(&sums[kIcpRightSide]));
}

// For a motion m, m' * result * m is the sum of the squared distances that the source's points go.
Matrix6 travel_matrix(const std::vector<double>& fit) {
    const double* sum = &fit[kFitLevers];
    const double* product = &fit[kFitLeverProducts];
    Matrix3 products;
    products << product[0], product[3], product[5], product[3], product[1], product[4], product[5],
        product[4], product[2];
    Matrix3 cross;
    cross << 0, -sum[2], sum[1], sum[2], 0, -sum[0], -sum[1], sum[0], 0;
    Matrix6 travel;
    travel << products.trace() * Matrix3::Identity() - products, cross, cross.transpose(),
        fit[kFitPoints] * Matrix3::Identity();
    return travel;
}

// Whether every motion takes at least `share` of its squared travel across surfaces that agree.
bool is_held(const std::vector<double>& fit, double share) {
    const Matrix6 margin = symmetric_matrix(fit) - share * travel_matrix(fit);
    return margin.llt().info() == Eigen::Success;
}

// Empty if the clouds bear the result out.
std::string doubt_about(const std::vector<double>& fit) {
    constexpr double kLeastOverlap = 0.1;
    constexpr double kLeastAgreement = 0.3; // between unrelated surfaces it is about 0.05
    // Two different streets share their road, and so agree by up to half while nothing holds them.
    constexpr double kUsualAgreement = 0.6;
    constexpr double kLeastHold = 0.005;
    if (fit[kFitMatches] <= kLeastOverlap * fit[kFitPoints]) {
        return "the clouds do not overlap: less than a tenth of the source lies within "
               "max_distance of the target";
    }
    const bool held = is_held(fit, kLeastHold);
    if (fit[kFitAgreeing] < (held ? kLeastAgreement : kUsualAgreement) * fit[kFitMatches]) {
        return "the clouds' surfaces do not agree: they show different things, start too far "
               "apart, or need a larger voxel";
    }
    if (!held) {
        return "the clouds can slide or turn on each other, as on a plane or in a corridor";
    }
    return {};
}

class Estimate {
public:
    Estimate(const Pose& initial, const Bulk& bulk)
        : rotation_(Matrix3(initial.rotation.data())), translation_(initial.translation.data()),
          middle_(bulk.middle.data()), spread_(bulk.spread) {
        // Files hold few digits of a rotation. What that changes must not move the source.
        const Vector3 pivot = Matrix3(initial.rotation.data()) * middle_ + translation_;
        rotation_.normalize();
        translation_ = pivot - rotation_ * middle_;
    }

    IcpStep step_for(double max_distance, double loss_scale, std::size_t stride) const {
        IcpStep step{};
        using Floats = Eigen::Matrix<float, 3, 3, Eigen::RowMajor>;
        Floats::Map(step.rotation) = rotation_.toRotationMatrix().cast<float>();
        Eigen::Vector3f::Map(&step.translation[0]) = translation_.cast<float>();
        Eigen::Vector3f::Map(&step.pivot[0]) = pivot().cast<float>();
        step.inverse_spread = static_cast<float>(1 / spread_);
        step.max_distance = static_cast<float>(max_distance);
        step.inverse_loss_scale = static_cast<float>(1 / (loss_scale * loss_scale));
        step.stride = static_cast<int>(stride);
        return step;
    }

    /// `motion` is a turn about the pivot, as the way that it moves a point one spread from there,
    /// and then a shift. A small quaternion needs no sine, and so is the same on every machine.
    void move(const Vector6& motion) {
        const Vector3 half_turn = motion.head<3>() / (2 * spread_);
        const Vector3 moved_pivot = pivot() + motion.tail<3>();
        rotation_ = Eigen::Quaterniond(1, half_turn.x(), half_turn.y(), half_turn.z()) * rotation_;
        rotation_.normalize();
        translation_ = moved_pivot - rotation_ * middle_;
    }

    Pose pose() const {
        Pose pose;
        Matrix3::Map(pose.rotation.data()) = rotation_.toRotationMatrix();
        Vector3::Map(pose.translation.data()) = translation_;
        return pose;
    }

private:
    Vector3 pivot() const { return rotation_ * middle_ + translation_; }

    Eigen::Quaterniond rotation_;
    Vector3 translation_;
    Vector3 middle_;
    double spread_;
};

// Takes the steps of one round, and counts them in `steps`. True if they settle.
bool run_round(const Matcher& matcher, const Round& round, std::size_t source_size,
               const RegisterOptions& options, Estimate& estimate, int& steps) {
    // Between points, the residuals hold the points' spacing too, and steps shrink but slowly.
    const bool to_points = options.method == RegisterMethod::Point;
    const double loss_scale = round.loss_scale * (to_points ? 3 : 1);
    const double tolerance = round.tolerance * (to_points ? 0.2 : 1);
    const double distance = round.reach * options.max_distance;
    const std::size_t stride = ceil_div(source_size, round.most_points);
    Vector6 last = Vector6::Zero();
    double share = 1;
    for (int n = 0; n < round.most_steps && steps < options.max_iterations; ++n) {
        ++steps;
        const Vector6 motion = solve_step(
            matcher.equations(estimate.step_for(distance, loss_scale, stride), options.method));
        // Matches that flip between two sets would swing the estimate to and fro for ever.
        share *= motion.dot(last) < -0.5 * last.squaredNorm() ? 0.5 : 1;
        last = share * motion;
        estimate.move(last * distance);
        if (last.norm() < tolerance) {
            return true;
        }
    }
    return false;
}

} // namespace

Alignment iterate_closest_points(Queue& queue, const Scan& source, const Scan& target,
                                 const Bulk& bulk, const RegisterOptions& options) {
    const Matcher matcher(queue, source, target);
    const std::size_t size = source.tree.finite_size();
    Estimate estimate(options.initial, bulk);
    Alignment result;
    bool settled = false;
    for (const Round& round : kRounds) {
        settled = run_round(matcher, round, size, options, estimate, result.iterations);
    }
    const std::vector<double> fit =
        matcher.fit(estimate.step_for(options.max_distance, 1, ceil_div(size, kIcpMostPoints)));
    result.transform = estimate.pose();
    result.fitness = fit[kFitMatches] / std::max(fit[kFitPoints], 1.0);
    result.rmse = options.max_distance *
                  std::sqrt(fit[kFitSquaredDistances] / std::max(fit[kFitMatches], 1.0));
    result.reason = doubt_about(fit);
    if (result.reason.empty() && !settled) {
        result.reason = "the steps had not settled after max_iterations";
    }
    result.converged = result.reason.empty();
    return result;
}

} // namespace ocellus::detail
