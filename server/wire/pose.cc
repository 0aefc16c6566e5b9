#include "server/wire/pose.h"

#include "renderer/core/text.h"
#include "server/wire/fields.h"

namespace farlight::wire {
namespace {

using Eigen::Matrix3d;
using Eigen::Vector3d;

Eigen::Isometry3d FromMatrix(const v1::Pose& pose) {
  // Loose enough for a matrix that was written with four digits.
  constexpr double kTolerance = 2e-3;
  const Eigen::Matrix4d matrix =
      Numbers<16>("matrix", pose.matrix(), kFinite).reshaped<Eigen::RowMajor>(4, 4);
  if (!(matrix.row(3) - Eigen::RowVector4d::UnitW()).isZero(kTolerance)) {
    Reject("matrix: its last row is not 0, 0, 0, 1; is it transposed?");
  }
  const Matrix3d linear = matrix.topLeftCorner<3, 3>();
  if (!(linear.transpose() * linear).isIdentity(kTolerance) || linear.determinant() < 0) {
    Reject("matrix: it scales, shears or mirrors; a pose must be rigid");
  }
  return Eigen::Translation3d(matrix.topRightCorner<3, 1>()) *
         Eigen::Quaterniond(linear).normalized();
}

Matrix3d FromQuaternion(const v1::Quaternion& q) {
  const Eigen::Quaterniond quaternion(
      Number("quaternion.w", q.w(), kFinite), Number("quaternion.x", q.x(), kFinite),
      Number("quaternion.y", q.y(), kFinite), Number("quaternion.z", q.z(), kFinite));
  if (quaternion.norm() < kTiny) Reject("quaternion: it is zero; the identity has w = 1");
  return quaternion.normalized().toRotationMatrix();
}

Matrix3d FromRollPitchYaw(const Vector3d& degrees) {
  const auto turn = [&](int axis) {
    return Eigen::AngleAxisd(Radians(degrees[axis]), Vector3d::Unit(axis));
  };
  return (turn(2) * turn(1) * turn(0)).toRotationMatrix();
}

Matrix3d FromAim(const v1::Pose& pose, const Vector3d& position) {
  constexpr double kParallel = 1e-9;
  const bool at_point = !pose.look_at().empty();
  const Vector3d aim = at_point ? (Numbers<3>("look_at", pose.look_at(), kFinite) - position).eval()
                                : Numbers<3>("direction", pose.direction(), kFinite);
  if (aim.norm() < kTiny)
    Reject("{}", at_point ? "look_at: it is the same as position" : "direction: it is zero");
  const Vector3d z = aim.normalized();
  Vector3d up = z.head<2>().norm() < kParallel ? Vector3d::UnitY() : Vector3d::UnitZ();
  if (!pose.up().empty()) up = Numbers<3>("up", pose.up(), kFinite).normalized();
  if (z.cross(up).norm() < kParallel) Reject("up: it is zero, or lies along the aim");
  const Vector3d x = z.cross(up).normalized();
  return (Matrix3d() << x, z.cross(x), z).finished();
}

}  // namespace

Eigen::Isometry3d ReadPose(const v1::Pose& pose) {
  std::string_view form;
  for (const auto& [name, given] : {std::pair{"quaternion", pose.has_quaternion()},
                                    {"rpy_deg", !pose.rpy_deg().empty()},
                                    {"look_at", !pose.look_at().empty()},
                                    {"direction", !pose.direction().empty()},
                                    {"matrix", !pose.matrix().empty()}}) {
    if (given && !form.empty()) Reject("{}: give it or '{}', not both", name, form);
    if (given) form = name;
  }
  const bool aims = form == "look_at" || form == "direction";
  if (!aims && !pose.up().empty()) Reject("up: it needs 'look_at' or 'direction'");
  if (form == "matrix" && !pose.position().empty())
    Reject("matrix: give it or 'position', not both");
  if (form == "matrix") return FromMatrix(pose);

  Eigen::Isometry3d transform = Eigen::Isometry3d::Identity();
  if (!pose.position().empty())
    transform.translation() = Numbers<3>("position", pose.position(), kFinite);
  if (form == "quaternion") transform.linear() = FromQuaternion(pose.quaternion());
  if (form == "rpy_deg")
    transform.linear() = FromRollPitchYaw(Numbers<3>("rpy_deg", pose.rpy_deg(), kFinite));
  if (aims) transform.linear() = FromAim(pose, transform.translation());
  return transform;
}

NamedPoses ReadPoses(const google::protobuf::Map<std::string, v1::Pose>& poses,
                     std::string_view field) {
  NamedPoses result;
  result.reserve(poses.size());
  for (const auto& [name, pose] : poses) {
    try {
      result.emplace_back(name, ReadPose(pose));
    } catch (const Error& error) {
      Reject("{}.{}.{}", field, Printable(name, 200), error.what());
    }
  }
  return result;
}

void WritePose(const Eigen::Isometry3d& transform, v1::Pose& pose) {
  for (const double coordinate : transform.translation()) pose.add_position(coordinate);
  const Eigen::Quaterniond quaternion(transform.linear());
  pose.mutable_quaternion()->set_w(quaternion.w());
  pose.mutable_quaternion()->set_x(quaternion.x());
  pose.mutable_quaternion()->set_y(quaternion.y());
  pose.mutable_quaternion()->set_z(quaternion.z());
}

}  // namespace farlight::wire
