#include "client/farm/motion.h"

#include "renderer/core/text.h"
#include "server/wire/fields.h"
#include "server/wire/pose.h"

namespace farlight::farm {
namespace {

using Eigen::Vector3d;
using Numbers = google::protobuf::RepeatedField<double>;

std::string NameOf(const v1::Turntable& table) { return table.has_name() ? table.name() : "main"; }

void Set(Numbers& field, const Vector3d& value) { field.Assign(value.begin(), value.end()); }

v1::Pose OnTurntable(const v1::Turntable& table, const Vector3d& center, double share) {
  const double degrees = table.start_deg() + 360 * share * (table.has_turns() ? table.turns() : 1);
  const double around = wire::Radians(degrees);
  const double up = wire::Radians(table.elevation_deg());
  v1::Pose pose;
  Set(*pose.mutable_position(),
      center + table.distance() * Vector3d(std::cos(around) * std::cos(up),
                                           std::sin(around) * std::cos(up), std::sin(up)));
  if (table.distance() > 0) {
    Set(*pose.mutable_look_at(), center);
  } else {
    Set(*pose.mutable_rpy_deg(), {0, 0, degrees});
  }
  return pose;
}

// A cubic from key i to the next, whose slope at each key is that between its neighbours.
template <typename Point>
Vector3d Between(const v1::Path& path, int i, double t, const Point& point_of) {
  const auto at = [&](int k) -> Vector3d { return point_of(path.keys(k).pose()); };
  if (path.linear()) return at(i) + t * (at(i + 1) - at(i));
  const auto slope = [&](int k) -> Vector3d {
    const int before = std::max(k - 1, 0);
    const int after = std::min(k + 1, path.keys_size() - 1);
    return (at(after) - at(before)) * (path.keys(i + 1).time() - path.keys(i).time()) /
           (path.keys(after).time() - path.keys(before).time());
  };
  return at(i) + t * t * (3 - 2 * t) * (at(i + 1) - at(i)) +
         t * (1 - t) * ((1 - t) * slope(i) - t * slope(i + 1));
}

v1::Pose OnPath(const v1::Path& path, double time) {
  const auto& keys = path.keys();
  const auto next = std::partition_point(
      keys.begin(), keys.end(), [&](const v1::Path::Key& key) { return key.time() <= time; });
  if (next == keys.begin()) return next->pose();
  const int i = static_cast<int>(next - keys.begin()) - 1;
  if (next == keys.end()) return keys[i].pose();
  const double t = (time - keys[i].time()) / (next->time() - keys[i].time());
  const Vector3d position = Between(path, i, t, [](const v1::Pose& key) -> Vector3d {
    return wire::ReadPose(key).translation();
  });
  const bool aimed =
      std::all_of(keys.begin() + std::max(i - 1, 0), keys.begin() + std::min(i + 3, keys.size()),
                  [&](const v1::Path::Key& key) {
                    return !key.pose().look_at().empty() &&
                           std::ranges::equal(key.pose().up(), next->pose().up());
                  });
  v1::Pose pose;
  if (aimed) {  // Moving the target keeps the horizon level.
    pose = next->pose();
    Set(*pose.mutable_position(), position);
    Set(*pose.mutable_look_at(),
        Between(path, i, t, [](const v1::Pose& key) { return Vector3d(key.look_at().data()); }));
    return pose;
  }
  const Eigen::Quaterniond from(wire::ReadPose(keys[i].pose()).linear());
  wire::WritePose(Eigen::Translation3d(position) *
                      from.slerp(t, Eigen::Quaterniond(wire::ReadPose(next->pose()).linear())),
                  pose);
  return pose;
}

// Returns the time of its last key.
double CheckPath(const v1::Path& path) {
  if (path.keys().empty()) Reject("keys: a path needs one");
  double last = -1;
  for (int i = 0; i < path.keys_size(); ++i) {
    wire::Within(fmt::format("keys[{}]", i), [&] {
      const double time = wire::Number("time", path.keys(i).time(), wire::kNotNegative);
      if (time <= std::exchange(last, time))
        Reject("time: it must be later than that of the key before");
      wire::Within("pose", [&] { wire::ReadPose(path.keys(i).pose()); });
    });
  }
  return last;
}

}  // namespace

Motion::Motion(const v1::Job& job) : job_(job) {
  const v1::Turntable& table = job.turntable();
  wire::Within("turntable", [&] {
    if (!table.center().empty())
      center_ = wire::Numbers<3>("center", table.center(), wire::kFinite);
    wire::Number("distance", table.distance(), wire::kNotNegative);
    wire::Number("elevation_deg", table.elevation_deg(), {-89, 89, "an angle from -89 to 89"});
    if (job.has_turntable() && job.paths().count(NameOf(table)) > 0)
      Reject("name: {} has a path too", Quoted(NameOf(table)));
  });
  for (const auto& entry : job.paths()) {
    end_time_ = std::max(end_time_, wire::Within("paths." + Printable(entry.first, 200),
                                                 [&] { return CheckPath(entry.second); }));
  }
}

void Motion::AddPoses(double time, double share, v1::Edit& edit) const {
  if (job_.has_turntable())
    (*edit.mutable_poses())[NameOf(job_.turntable())] =
        OnTurntable(job_.turntable(), center_, share);
  for (const auto& [name, path] : job_.paths()) (*edit.mutable_poses())[name] = OnPath(path, time);
}

}  // namespace farlight::farm
