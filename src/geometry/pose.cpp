#include "geometry/pose.hpp"

#include "geometry/eigen.hpp"
#include "runtime/operation.hpp"

namespace ocellus::detail {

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

} // namespace ocellus::detail
