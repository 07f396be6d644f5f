#include "geometry/pose.hpp"

#include "geometry/eigen.hpp"
#include "runtime/operation.hpp"

#include <ocellus/registration.hpp>

namespace ocellus {
namespace detail {

void check_pose(std::string_view operation, const Pose& pose) {
    constexpr double kTolerance = 0.01;
    require(Vector3(pose.translation.data()).allFinite(), operation,
            "a pose's translation is not finite");
    const Matrix3 rotation(pose.rotation.data());
    const Matrix3 excess = rotation * rotation.transpose() - Matrix3::Identity();
    const double error = Matrix3(excess.triangularView<Eigen::Upper>()).cwiseAbs().sum();
    require(error < kTolerance && rotation.determinant() > 0, operation,
            "a pose's matrix is not a rotation");
}

void require_rotation(std::string_view operation, const std::array<double, 9>& matrix) {
    const Eigen::Map<const Matrix3> rotation(matrix.data());
    require((rotation * rotation.transpose() - Matrix3::Identity()).norm() < 1e-2 &&
                rotation.determinant() > 0,
            operation, "the rotation is not a rotation matrix");
}

} // namespace detail

Pose compose(const Pose& second, const Pose& first) {
    Pose both{{}, second.translation};
    for (std::size_t row = 0; row < 3; ++row) {
        for (std::size_t k = 0; k < 3; ++k) {
            const double factor = second.rotation[3 * row + k];
            both.translation[row] += factor * first.translation[k];
            for (std::size_t column = 0; column < 3; ++column) {
                both.rotation[3 * row + column] += factor * first.rotation[3 * k + column];
            }
        }
    }
    return both;
}

} // namespace ocellus
