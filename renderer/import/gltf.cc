#include "renderer/import/gltf.h"

#include <tbb/parallel_for_each.h>

#include <numeric>

#include "renderer/core/limits.h"
#include "renderer/import/gltf_accessor.h"
#include "renderer/import/gltf_coordinates.h"
#include "renderer/import/gltf_extension.h"
#include "renderer/import/gltf_material.h"
#include "renderer/import/node_transform.h"
#include "renderer/import/prepare_mesh.h"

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
  const auto apply = [&](const char* name, std::vector<double> tinygltf::Node::*member) {
    if (!attributes.Has(name)) return;
    const auto data =
        At(name, [&] { return ReadAccessor<float>(gltf, attributes.Index(name, -1)); });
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

// The nodes of the default scene; in a file with no scene, those that are no one's child.
std::vector<int> Roots(const tinygltf::Model& gltf) {
  if (!gltf.scenes.empty()) {
    return At("scene",
              [&] { return Element(gltf.scenes, std::max(gltf.defaultScene, 0), "scenes").nodes; });
  }
  std::set<int> children;
  for (const tinygltf::Node& node : gltf.nodes)
    children.insert(node.children.begin(), node.children.end());
  std::vector<int> roots(gltf.nodes.size());
  std::iota(roots.begin(), roots.end(), 0);
  std::erase_if(roots, [&](int index) { return children.contains(index); });
  return roots;
}

// Each use of a mesh, by its index.
std::vector<std::pair<int, Eigen::Affine3d>> PlaceMeshes(const tinygltf::Model& gltf) {
  std::vector<std::pair<int, Eigen::Affine3d>> placed;
  std::vector<std::pair<int, Eigen::Affine3d>> queue;
  std::vector<bool> reached(gltf.nodes.size());
  const auto enqueue = [&](const std::vector<int>& nodes,
                           const Eigen::Affine3d& model_from_parent) {
    for (const int index : nodes) {
      Element(gltf.nodes, index, "nodes");
      if (reached[index]) Reject("nodes[{}] has two parents, or is its own ancestor", index);
      reached[index] = true;
      queue.emplace_back(index, model_from_parent);
    }
  };
  const std::vector<int> roots = Roots(gltf);
  At("the scene", [&] { enqueue(roots, ZUpFromYUp()); });
  for (size_t next = 0; next < queue.size(); ++next) {
    At(fmt::format("nodes[{}]", queue[next].first), [&] {
      const tinygltf::Node& node = gltf.nodes[queue[next].first];
      const Eigen::Affine3d model_from_node =
          CheckedTransform(queue[next].second * ParentFromNode(node));
      enqueue(node.children, model_from_node);
      if (node.mesh < 0) return;
      Element(gltf.meshes, node.mesh, "meshes");
      for (const Eigen::Affine3d& node_from_instance : NodeFromInstances(gltf, node))
        placed.emplace_back(node.mesh, CheckedTransform(model_from_node * node_from_instance));
    });
  }
  return placed;
}

std::vector<uint32_t> TriangleList(std::vector<uint32_t> corners, int mode) {
  if (mode == TINYGLTF_MODE_TRIANGLES) return corners;
  std::vector<uint32_t> list;
  for (size_t i = 2; i < corners.size(); ++i) {
    if (mode == TINYGLTF_MODE_TRIANGLE_FAN) {
      list.insert(list.end(), {corners[0], corners[i - 1], corners[i]});
    } else {
      list.insert(list.end(), {corners[i - 2 + i % 2], corners[i - 1 - i % 2], corners[i]});
    }
  }
  return list;
}

MeshData ReadPrimitive(const tinygltf::Model& gltf, const tinygltf::Primitive& primitive,
                       const UvPlan& plan) {
  MeshData mesh;
  const auto read = [&](const std::string& name, auto member, size_t width) {
    const auto attribute = primitive.attributes.find(name);
    if (attribute == primitive.attributes.end()) return false;
    const auto data = At(name, [&] { return ReadAccessor<float>(gltf, attribute->second); });
    if (name == "POSITION") mesh.vertices.resize(data.count);
    if (data.count != mesh.vertices.size()) {
      Reject("{} has {} vertices, but POSITION has {}", name, data.count, mesh.vertices.size());
    }
    if (data.width != width && !(name == "COLOR_0" && data.width == 4)) {
      Reject("{} has {} numbers a vertex; expected {}", name, data.width, width);
    }
    for (size_t i = 0; i < data.values.size(); ++i) {
      auto& target = (mesh.vertices[i / data.width].*member)[i % data.width];
      if constexpr (std::is_same_v<decltype(target), uint16_t&>) {
        target = ColorChannel(data.values[i]);
      } else {
        target = data.values[i];
      }
    }
    return true;
  };
  if (!read("POSITION", &Vertex::position, 3)) Reject("it has no POSITION");
  mesh.has_normals = read("NORMAL", &Vertex::normal, 3);
  mesh.has_tangents = read("TANGENT", &Vertex::tangent, 4);
  mesh.has_colors = read("COLOR_0", &Vertex::color, 3);
  read(fmt::format("TEXCOORD_{}", plan.channels[0].set), &Vertex::uv0, 2);
  read(fmt::format("TEXCOORD_{}", plan.channels[1].set), &Vertex::uv1, 2);
  for (Vertex& vertex : mesh.vertices) {
    vertex.uv0 = plan.channels[0].Apply(vertex.uv0);
    vertex.uv1 = plan.channels[1].Apply(vertex.uv1);
  }
  mesh.tangent_uv_set = std::max(plan.channel_of[kNormal], 0);

  std::vector<uint32_t> corners(mesh.vertices.size());
  std::iota(corners.begin(), corners.end(), 0);
  if (primitive.indices >= 0) {
    corners = At("indices", [&] { return ReadAccessor<uint32_t>(gltf, primitive.indices).values; });
  }
  mesh.indices = TriangleList(std::move(corners), primitive.mode);
  return mesh;
}

// Primitives that read the same accessors in the same way share one.
struct Geometry {
  std::string place;
  MeshData data;
  std::shared_ptr<const Mesh> mesh;
};

struct Primitive {
  const Geometry* geometry = nullptr;
  int material = -1;
};

struct Meshes {
  // By attributes, indices, mode, coordinates and the channel that tangents follow.
  std::map<std::tuple<std::map<std::string, int>, int, int, std::array<UvChannel, 2>, int>,
           Geometry>
      geometries;
  std::map<int, std::vector<Primitive>> primitives;  // By the mesh's index.
  uint64_t triangles = 0;
};

const Geometry& ReadGeometry(const tinygltf::Model& gltf, const tinygltf::Primitive& source,
                             const std::string& place, Meshes& meshes) {
  const UvPlan plan = source.material < 0
                          ? UvPlan()
                          : PlanCoordinates(Element(gltf.materials, source.material, "materials"));
  const auto [entry, added] = meshes.geometries.try_emplace(
      {source.attributes, source.indices, source.mode, plan.channels, plan.channel_of[kNormal]});
  Geometry& geometry = entry->second;
  if (!added) return geometry;
  geometry = {place, ReadPrimitive(gltf, source, plan)};
  meshes.triangles += geometry.data.indices.size() / 3;
  if (meshes.triangles > limits::kModelTriangles) {
    Fail(ErrorCode::kResourceExhausted, "with it the model has {} triangles; the limit is {}",
         meshes.triangles, limits::kModelTriangles);
  }
  return geometry;
}

void ReadMesh(const tinygltf::Model& gltf, int index, Meshes& meshes,
              std::set<std::string>& warnings) {
  std::vector<Primitive>& primitives = meshes.primitives[index];
  for (size_t i = 0; i < gltf.meshes[index].primitives.size(); ++i) {
    const tinygltf::Primitive& source = gltf.meshes[index].primitives[i];
    const std::string place = fmt::format("meshes[{}].primitives[{}]", index, i);
    if (source.mode > TINYGLTF_MODE_TRIANGLE_FAN)
      Reject("{}: mode is {}; expected 0 to 6", place, source.mode);
    if (!source.targets.empty()) warnings.insert("its morph targets are ignored");
    if (source.mode < TINYGLTF_MODE_TRIANGLES) {
      warnings.insert("its points and lines are not drawn");
    } else {
      primitives.push_back(
          {At(place, [&] { return &ReadGeometry(gltf, source, place, meshes); }), source.material});
    }
  }
}

}  // namespace

Model ImportGltf(const AssetFiles& files) {
  const GltfDocument document = LoadGltfDocument(files);
  const auto placed = PlaceMeshes(*document.model);
  std::set<std::string> warnings(document.warnings.begin(), document.warnings.end());
  Meshes meshes;
  std::set<int> used_materials;
  for (const auto& [index, model_from_mesh] : placed) {
    if (meshes.primitives.contains(index)) continue;
    ReadMesh(*document.model, index, meshes, warnings);
    for (const Primitive& primitive : meshes.primitives[index])
      used_materials.insert(primitive.material);
  }
  const std::map<int, Material> materials = ReadGltfMaterials(document, used_materials, warnings);
  tbb::parallel_for_each(meshes.geometries, [](auto& entry) {
    Geometry& geometry = entry.second;
    geometry.mesh = At(geometry.place, [&] { return PrepareMesh(std::move(geometry.data)); });
  });

  Model model;
  for (const auto& [index, model_from_mesh] : placed) {
    for (const auto& [geometry, material] : meshes.primitives[index]) {
      if (!geometry->mesh || model_from_mesh.linear().isZero(0)) continue;
      model.parts.push_back({geometry->mesh, materials.at(material), model_from_mesh});
    }
  }
  if (model.parts.empty()) warnings.insert("its scene has no triangles");
  model.warnings.assign(warnings.begin(), warnings.end());
  return model;
}

}  // namespace farlight
