#include "server/wire/model_summary.h"

#include <fmt/core.h>

#include <set>

#include "renderer/scene/stance.h"

namespace farlight::wire {
namespace {

using Eigen::Vector3d;

// Few parts of a robot or a room are larger, and few in millimetres are smaller.
constexpr double kLikelyMillimetres = 15;
// Of the image that a model's outline may span.
constexpr double kFilled = 0.85;

template <typename Visit>
void ForEachPoint(const Model& model, const Visit& visit) {
  for (const Part& part : Stance(model, {}, 0).Parts()) {
    const Mesh& mesh = *part.mesh;
    // Many uses of large meshes would take long, and there the boxes are tight enough.
    if (model.parts.size() * mesh.triangles() > 50'000'000) {
      for (int i = 0; i < 8; ++i)
        visit(part.model_from_mesh *
              mesh.bounds.corner(static_cast<Eigen::AlignedBox3f::CornerType>(i)).cast<double>());
      continue;
    }
    const auto& [positions, indices, lods] = mesh.welded;
    for (const Position& position :
         lods.size() > 1 ? positions.first(lods[1].base_vertex) : positions)
      visit(part.model_from_mesh * Eigen::Vector3f(position.data()).cast<double>());
  }
}

struct Bounds {
  explicit Bounds(const Model& model) {
    ForEachPoint(model, [&](const Vector3d& point) { box.extend(point); });
    if (box.isEmpty()) box.extend(Vector3d::Zero());
  }

  Eigen::AlignedBox3d box;
};

void Count(const Model& model, v1::ModelReport& report) {
  std::set<const Mesh*> meshes;
  std::set<const Texture*> textures;
  uint64_t bytes = 0;
  const auto add = [&](const Part& part) {
    const Mesh& mesh = *part.mesh;
    if (meshes.insert(&mesh).second) {
      bytes += mesh.shaded.vertices.size_bytes() + mesh.shaded.indices.size_bytes() +
               mesh.welded.vertices.size_bytes() + mesh.welded.indices.size_bytes();
    }
    for (const TextureUse& use : part.material.textures) {
      if (use.texture && textures.insert(use.texture.get()).second)
        bytes += use.texture->texels.size_bytes();
    }
  };
  for (const Part& part : model.parts) {
    add(part);
    report.set_triangles(report.triangles() + part.mesh->triangles());
  }
  for (const Variant& variant : model.variants) std::ranges::for_each(variant.parts, add);
  report.set_textures(textures.size());
  report.set_memory_bytes(bytes);
}

void Set(google::protobuf::RepeatedField<double>* field, const Vector3d& values) {
  field->Add(values.begin(), values.end());
}

// From the model toward the camera: the front, a little from the right and above, unless the
// model is flat or upright.
Vector3d ViewpointFor(const Vector3d& size) {
  const auto thin = [&](int axis) {
    return size[axis] < 0.25 * std::min(size[(axis + 1) % 3], size[(axis + 2) % 3]);
  };
  return (thin(1)   ? Vector3d(0.1, -1, 0.1)
          : thin(2) ? Vector3d(0.1, -0.6, 1)
          : thin(0) ? Vector3d(1, -0.3, 0.2)
                    : Vector3d(0.5, -1, 0.4))
      .normalized();
}

v1::Camera CameraFor(const Model& model) {
  constexpr double kFovDeg = 30;
  const auto& box = model.bounds.Get<Bounds>(model).box;
  const double size = std::max(box.diagonal().norm(), 1e-6);
  const Vector3d back = ViewpointFor(box.sizes());
  const Vector3d right = Vector3d::UnitZ().cross(back).normalized();
  const Vector3d up = back.cross(right);
  // Each side of the view is a plane that touches the model.
  const Eigen::Array2d slope =
      Eigen::Array2d(4.0 / 3, 1) * std::tan(kFovDeg * M_PI / 360) * kFilled;
  Eigen::Array2d low = Eigen::Array2d::Zero();
  Eigen::Array2d high = low;
  ForEachPoint(model, [&](const Vector3d& point) {
    const Vector3d offset = point - box.center();
    const Eigen::Array2d aside(offset.dot(right), offset.dot(up));
    low = low.min(aside - slope * offset.dot(back));
    high = high.max(aside + slope * offset.dot(back));
  });
  const double distance = std::max(((high - low) / (2 * slope)).maxCoeff(), 0.6 * size);
  const Eigen::Array2d middle = (low + high) / 2;
  v1::Camera camera;
  camera.set_name("main");
  camera.set_fov_y_deg(kFovDeg);
  camera.set_near(size / 1000);
  camera.set_far(std::min(1000 * size, 1e12));
  Set(camera.mutable_pose()->mutable_position(),
      box.center() + right * middle.x() + up * middle.y() + back * distance);
  Set(camera.mutable_pose()->mutable_direction(), -back);
  return camera;
}

}  // namespace

v1::ModelReport ReportOn(const std::string& path, const Model& model) {
  v1::ModelReport report;
  report.set_path(path);
  const auto& box = model.bounds.Get<Bounds>(model).box;
  Set(report.mutable_size(), box.sizes());
  Set(report.mutable_center(), box.center());
  report.set_up_axis(std::string(1, model.up_axis));
  Count(model, report);
  const Rig& rig = model.rig;
  for (const RigNode& node : rig.nodes) report.add_nodes(node.name);
  for (const Animation& animation : rig.animations) report.add_animations(animation.name);
  for (const Variant& variant : model.variants) report.add_variants(variant.name);
  for (const RigCamera& camera : rig.cameras) report.add_cameras(rig.nodes[camera.node].name);
  for (const RigLight& light : rig.lights) report.add_lights(rig.nodes[light.node].name);
  report.mutable_warnings()->Add(model.warnings.begin(), model.warnings.end());
  if (const double longest = box.sizes().maxCoeff(); longest > kLikelyMillimetres) {
    report.set_hint(fmt::format(
        R"(it is {:.4g} m long; if it is in millimetres, give it "scale": [0.001, 0.001, 0.001])",
        longest));
  }
  return report;
}

v1::Scene SceneAround(const std::string& path, const Model& model) {
  v1::Scene scene;
  v1::Object& object = *scene.add_objects();
  object.set_name("model");
  object.set_model(path);
  *scene.add_cameras() = CameraFor(model);
  scene.mutable_environment()->set_studio(true);
  scene.mutable_settings()->set_auto_exposure(true);
  scene.mutable_settings()->set_exposure(1.6);  // The backdrop should be lighter than mid-grey.
  return scene;
}

}  // namespace farlight::wire
