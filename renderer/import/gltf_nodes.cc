#include "renderer/import/gltf_nodes.h"

#include <numeric>

#include "renderer/core/flag_limits.h"
#include "renderer/core/text.h"
#include "renderer/import/gltf_accessor.h"
#include "renderer/import/gltf_animation.h"
#include "renderer/import/gltf_extension.h"
#include "renderer/import/rig_builder.h"

namespace farlight {
namespace {

Eigen::Affine3d ParentFromNode(const tinygltf::Node& node) {
  const auto given = [](const std::vector<double>& values, size_t length, const char* name) {
    if (!values.empty() && values.size() != length) {
      Reject("{} has {} numbers; expected {}", name, values.size(), length);
    }
    return !values.empty();
  };
  Eigen::Affine3d transform = Eigen::Affine3d::Identity();
  if (given(node.matrix, 16, "matrix")) {
    transform.affine() = Eigen::Matrix4d(node.matrix.data()).topRows<3>();
  }
  if (given(node.translation, 3, "translation"))
    transform.translate(Eigen::Vector3d(node.translation.data()));
  if (given(node.rotation, 4, "rotation"))
    transform.rotate(Eigen::Quaterniond(node.rotation.data()).normalized());
  if (given(node.scale, 3, "scale")) transform.scale(Eigen::Vector3d(node.scale.data()));
  return transform;
}

// By EXT_mesh_gpu_instancing. A node without it has one, in its own frame.
std::vector<Eigen::Affine3d> NodeFromInstances(const tinygltf::Model& gltf,
                                               const tinygltf::Node& node) {
  const GltfExtension attributes =
      GltfExtension(node.extensions, "EXT_mesh_gpu_instancing").Inner("attributes");
  std::vector<Eigen::Affine3d> instances;
  const auto apply = [&](const char* name, std::vector<double> tinygltf::Node::* member) {
    if (!attributes.Has(name)) return;
    const auto data =
        At(name, [&] { return ReadAccessor<float>(gltf, attributes.Index(name, -1)); });
    limits::nodes.Check(data.count, "it has {} instances");
    if (instances.empty()) instances.resize(data.count, Eigen::Affine3d::Identity());
    if (data.count != instances.size())
      Reject("{} has {} instances; expected {}", name, data.count, instances.size());
    tinygltf::Node step;
    for (size_t i = 0; i < data.count; ++i) {
      (step.*member)
          .assign(&data.values[i * data.width], &data.values[i * data.width] + data.width);
      instances[i] = instances[i] * ParentFromNode(step);
    }
  };
  apply("TRANSLATION", &tinygltf::Node::translation);
  apply("ROTATION", &tinygltf::Node::rotation);
  apply("SCALE", &tinygltf::Node::scale);
  if (instances.empty()) instances.push_back(Eigen::Affine3d::Identity());
  return instances;
}

// Those that are no one's child.
std::vector<int> Orphans(const tinygltf::Model& gltf) {
  std::set<int> children;
  for (const tinygltf::Node& node : gltf.nodes)
    children.insert(node.children.begin(), node.children.end());
  std::vector<int> roots(gltf.nodes.size());
  std::iota(roots.begin(), roots.end(), 0);
  std::erase_if(roots, [&](int index) { return children.contains(index); });
  return roots;
}

Light ReadLight(const tinygltf::Light& source) {
  Light light{.intensity = Bounded(std::max(source.intensity, 0.0))};
  if (source.type == "point") {
    light.kind = LightKind::kPoint;
  } else if (source.type == "spot") {
    light.kind = LightKind::kSpot;
    light.cone_rad = std::clamp(source.spot.outerConeAngle, 1e-4, std::numbers::pi);
    light.inner_cone_rad = std::max(source.spot.innerConeAngle, 0.0);
  } else if (source.type != "directional") {
    Reject("its light's type is {}; expected directional, point or spot", Quoted(source.type));
  }
  if (source.range > 0) light.range = std::max(source.range, 1e-9);
  if (source.color.size() == 3)
    light.color = Eigen::Vector3d(source.color.data()).cwiseMax(0).cwiseMin(1e6);
  return light;
}

// The file gives a shape, but no size.
Camera ReadCamera(const tinygltf::Camera& source) {
  Camera camera;
  const auto fill = [&](const auto& lens, double aspect) {
    camera.near = std::clamp(lens.znear, 1e-6, 1e9);
    camera.far = std::clamp(lens.zfar > 0 ? lens.zfar : 1e9, 1.001 * camera.near, 1e12);
    if (aspect > 0)
      camera.size.width =
          static_cast<int>(std::lround(camera.size.height * std::clamp(aspect, 0.1, 10.0)));
  };
  if (source.type == "orthographic") {
    const tinygltf::OrthographicCamera& lens = source.orthographic;
    camera.projection = Projection::kOrthographic;
    camera.orthographic_height = std::clamp(2 * std::abs(lens.ymag), 1e-9, 1e9);
    fill(lens, 2 * std::abs(lens.xmag) / camera.orthographic_height);
  } else {
    camera.fov_y_rad = std::clamp(source.perspective.yfov, 1e-4, 3.13);
    fill(source.perspective, source.perspective.aspectRatio);
  }
  return camera;
}

class NodeReader {
 public:
  explicit NodeReader(const tinygltf::Model& gltf) : gltf_(gltf), places_(gltf.nodes.size(), -1) {}

  GltfNodes Read() {
    std::vector<int> others = Orphans(gltf_);
    At("the scene", [&] {
      Walk(gltf_.scenes.empty()
               ? others
               : Element(gltf_.scenes, std::max(gltf_.defaultScene, 0), "scenes").nodes,
           true);
    });
    // A skin's joints may lie outside the scene.
    std::erase_if(others, [&](int index) { return places_[index] >= 0; });
    if (!gltf_.skins.empty()) Walk(others, false);
    for (size_t i = 0; i < gltf_.skins.size(); ++i)
      builder_.rig().skins.push_back(
          At(fmt::format("skins[{}]", i), [&] { return ReadSkin(gltf_.skins[i]); }));
    builder_.rig().animations = ReadGltfAnimations(gltf_, places_, builder_.rig().nodes);
    return {builder_.Finish(), std::move(meshes_)};
  }

 private:
  void Walk(const std::vector<int>& roots, bool shown) {
    std::vector<std::pair<int, int32_t>> queue;
    queue.reserve(roots.size());
    for (const int index : roots) queue.emplace_back(index, -1);
    for (size_t next = 0; next < queue.size(); ++next) {
      const int index = queue[next].first;
      const tinygltf::Node& node = Element(gltf_.nodes, index, "nodes");
      if (places_[index] >= 0 && !shown) continue;
      if (places_[index] >= 0) Reject("nodes[{}] has two parents, or is its own ancestor", index);
      At(fmt::format("nodes[{}]", index), [&] {
        const int32_t place = places_[index] =
            builder_.Add(node.name, index, queue[next].second, ParentFromNode(node));
        RigNode& added = builder_.rig().nodes.back();
        if (node.matrix.empty()) {
          added.scale =
              node.scale.empty() ? Eigen::Vector3d::Ones() : Eigen::Vector3d(node.scale.data());
          added.rotation = node.rotation.empty()
                               ? Eigen::Quaterniond::Identity()
                               : Eigen::Quaterniond(node.rotation.data()).normalized();
        }
        for (const int child : node.children) {
          Element(gltf_.nodes, child, "nodes");
          queue.emplace_back(child, place);
        }
        if (shown) ReadContents(node, place);
      });
    }
  }

  void ReadContents(const tinygltf::Node& node, int32_t place) {
    Rig& rig = builder_.rig();
    const int light = GltfExtension(node.extensions, "KHR_lights_punctual").Index("light", -1);
    const auto at = static_cast<uint32_t>(place);
    if (light >= 0) rig.lights.push_back({at, ReadLight(Element(gltf_.lights, light, "lights"))});
    if (node.camera >= 0)
      rig.cameras.push_back({at, ReadCamera(Element(gltf_.cameras, node.camera, "cameras"))});
    if (node.mesh < 0) return;
    const tinygltf::Mesh& mesh = Element(gltf_.meshes, node.mesh, "meshes");
    if (node.skin >= 0) Element(gltf_.skins, node.skin, "skins");
    std::vector<float>& weights = rig.nodes[place].weights;
    for (const double weight : node.weights.empty() ? mesh.weights : node.weights)
      weights.push_back(Bounded(weight));
    weights.resize(mesh.primitives.empty() ? 0 : mesh.primitives[0].targets.size());
    for (const Eigen::Affine3d& instance : NodeFromInstances(gltf_, node)) {
      limits::nodes.Check(meshes_.size() + 1, "the model has {} instances or more");
      meshes_.push_back({node.mesh, place, node.skin, instance,
                         CheckedTransform(builder_.model_from(place) * instance)});
    }
  }

  std::vector<Joint> ReadSkin(const tinygltf::Skin& skin) const {
    std::vector<Joint> joints;
    for (const int index : skin.joints) {
      if (Element(places_, index, "nodes") < 0) Reject("nodes[{}] is its own ancestor", index);
      joints.push_back({static_cast<uint32_t>(places_[index])});
    }
    if (skin.inverseBindMatrices < 0) return joints;
    const auto matrices = ReadAccessor<float>(gltf_, skin.inverseBindMatrices);
    if (matrices.width != 16 || matrices.count < joints.size())
      Reject("inverseBindMatrices: expected {} of MAT4", joints.size());
    for (size_t i = 0; i < joints.size(); ++i) {
      joints[i].node_from_mesh.affine() =
          Eigen::Matrix4f(&matrices.values[16 * i]).topRows<3>().cast<double>();
      CheckedTransform(joints[i].node_from_mesh);
    }
    return joints;
  }

  const tinygltf::Model& gltf_;
  std::vector<int32_t> places_;  // In the rig, for each of the file's nodes; or -1.
  RigBuilder builder_{ZUpFromYUp()};
  std::vector<MeshUse> meshes_;
};

}  // namespace

GltfNodes ReadGltfNodes(const tinygltf::Model& gltf) { return NodeReader(gltf).Read(); }

}  // namespace farlight
