// Eigen, as all of Ocellus includes it. Only sources include this, since it is slow to compile.
#pragma once

// Scalar code rounds alike on every processor.
#define EIGEN_DONT_VECTORIZE
// A program that links us statically may hold another version of Eigen, or other settings.
#define Eigen ocellus_eigen

#include <Eigen/Cholesky>
#include <Eigen/Geometry>

namespace ocellus::detail {

using Vector2 = Eigen::Vector2d;
using Vector3 = Eigen::Vector3d;
/// Row by row, as the public structs store a rotation.
using Matrix3 = Eigen::Matrix<double, 3, 3, Eigen::RowMajor>;

} // namespace ocellus::detail
