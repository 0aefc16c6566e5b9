#include "renderer/import/gltf.h"

#include <tbb/parallel_for_each.h>

#include <numeric>

#include "renderer/core/limits.h"
#include "renderer/import/gltf_accessor.h"
#include "renderer/import/gltf_material.h"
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
  Eigen::Affine3d z_up_from_y_up = Eigen::Affine3d::Identity();
  z_up_from_y_up.linear() << 1, 0, 0, 0, 0, -1, 0, 1, 0;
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
  At("the scene", [&] { enqueue(roots, z_up_from_y_up); });
  for (size_t next = 0; next < queue.size(); ++next) {
    At(fmt::format("nodes[{}]", queue[next].first), [&] {
      const tinygltf::Node& node = gltf.nodes[queue[next].first];
      const Eigen::Affine3d model_from_node = queue[next].second * ParentFromNode(node);
      if (!(model_from_node.matrix().array().abs() <= limits::kMagnitude).all()) {
        Reject("its transform holds a number beyond {:g}", limits::kMagnitude);
      }
      enqueue(node.children, model_from_node);
      if (node.mesh < 0) return;
      Element(gltf.meshes, node.mesh, "meshes");
      placed.emplace_back(node.mesh, model_from_node);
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

MeshData ReadPrimitive(const tinygltf::Model& gltf, const tinygltf::Primitive& primitive) {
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
  read("TEXCOORD_0", &Vertex::uv0, 2);
  read("TEXCOORD_1", &Vertex::uv1, 2);
  if (primitive.material >= 0) {
    mesh.tangent_uv_set =
        Element(gltf.materials, primitive.material, "materials").normalTexture.texCoord;
  }

  std::vector<uint32_t> corners(mesh.vertices.size());
  std::iota(corners.begin(), corners.end(), 0);
  if (primitive.indices >= 0) {
    corners = At("indices", [&] { return ReadAccessor<uint32_t>(gltf, primitive.indices).values; });
  }
  mesh.indices = TriangleList(std::move(corners), primitive.mode);
  return mesh;
}

struct Primitive {
  MeshData data;
  int material = -1;
  std::shared_ptr<const Mesh> mesh;
};

// By the index of the mesh and of the primitive in it.
using Primitives = std::map<std::pair<int, size_t>, Primitive>;

std::string PlaceOf(const Primitives::key_type& key) {
  return fmt::format("meshes[{}].primitives[{}]", key.first, key.second);
}

Primitives ReadPrimitives(const tinygltf::Model& gltf, const std::set<int>& meshes,
                          std::set<std::string>& warnings) {
  Primitives primitives;
  uint64_t triangles = 0;
  for (const int index : meshes) {
    for (size_t i = 0; i < gltf.meshes[index].primitives.size(); ++i) {
      const tinygltf::Primitive& source = gltf.meshes[index].primitives[i];
      At(PlaceOf({index, i}), [&] {
        if (source.mode > TINYGLTF_MODE_TRIANGLE_FAN)
          Reject("mode is {}; expected 0 to 6", source.mode);
        if (!source.targets.empty()) warnings.insert("its morph targets are ignored");
        if (source.mode < TINYGLTF_MODE_TRIANGLES) {
          warnings.insert("its points and lines are not drawn");
          return;
        }
        const Primitive& primitive =
            primitives[{index, i}] = {ReadPrimitive(gltf, source), source.material, nullptr};
        triangles += primitive.data.indices.size() / 3;
      });
      if (triangles > limits::kModelTriangles) {
        Fail(ErrorCode::kResourceExhausted, "it has at least {} triangles; the limit is {}",
             triangles, limits::kModelTriangles);
      }
    }
  }
  return primitives;
}

}  // namespace

Model ImportGltf(const AssetFiles& files) {
  const GltfDocument document = LoadGltfDocument(files);
  const auto placed = PlaceMeshes(*document.model);
  std::set<int> meshes;
  for (const auto& [index, model_from_mesh] : placed) meshes.insert(index);
  std::set<std::string> warnings(document.warnings.begin(), document.warnings.end());
  Primitives primitives = ReadPrimitives(*document.model, meshes, warnings);

  std::set<int> used_materials;
  for (const auto& [key, primitive] : primitives) used_materials.insert(primitive.material);
  const std::map<int, Material> materials = ReadGltfMaterials(document, used_materials);
  tbb::parallel_for_each(primitives, [](Primitives::value_type& entry) {
    entry.second.mesh =
        At(PlaceOf(entry.first), [&] { return PrepareMesh(std::move(entry.second.data)); });
  });

  Model model;
  for (const auto& [index, model_from_mesh] : placed) {
    for (auto entry = primitives.lower_bound({index, 0});
         entry != primitives.end() && entry->first.first == index; ++entry) {
      const Primitive& primitive = entry->second;
      if (!primitive.mesh || model_from_mesh.linear().isZero(0)) continue;
      model.parts.push_back({primitive.mesh, materials.at(primitive.material), model_from_mesh});
    }
  }
  if (model.parts.empty()) warnings.insert("its scene has no triangles");
  model.warnings.assign(warnings.begin(), warnings.end());
  return model;
}

}  // namespace farlight
