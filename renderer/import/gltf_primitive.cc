#include "renderer/import/gltf_primitive.h"

#include <numeric>

#include "renderer/import/gltf_accessor.h"
#include "renderer/import/prepare_mesh.h"
#include "renderer/import/strokes.h"

namespace farlight {
namespace {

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

std::vector<uint32_t> LineList(std::vector<uint32_t> ends, int mode) {
  if (mode == TINYGLTF_MODE_LINE) return ends;
  if (mode == TINYGLTF_MODE_LINE_LOOP && !ends.empty()) ends.push_back(ends.front());
  std::vector<uint32_t> list;
  for (size_t i = 1; i < ends.size(); ++i) list.insert(list.end(), {ends[i - 1], ends[i]});
  return list;
}

MeshData ReadVertices(const tinygltf::Model& gltf, const tinygltf::Primitive& primitive,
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
  mesh.tangent_uv_set = plan.tangent_channel;
  return mesh;
}

std::vector<float> ReadColumn(const tinygltf::Model& gltf,
                              const std::map<std::string, int>& columns, const std::string& name,
                              size_t vertices, size_t width) {
  if (!columns.contains(name)) return std::vector<float>(vertices * width);
  auto data = At(name, [&] { return ReadFiniteAccessor(gltf, columns.at(name)); });
  if (data.count != vertices || data.width != width)
    Reject("{} has {} vertices of {} numbers; expected {} of {}", name, data.count, data.width,
           vertices, width);
  return std::move(data.values);
}

void ReadInfluences(const tinygltf::Model& gltf, const tinygltf::Primitive& source, size_t vertices,
                    Deformer& deformer) {
  size_t sets = 0;
  while (source.attributes.contains(fmt::format("JOINTS_{}", sets))) ++sets;
  deformer.influences.resize(vertices * 4 * sets);
  for (size_t set = 0; set < sets; ++set) {
    const auto joints =
        ReadColumn(gltf, source.attributes, fmt::format("JOINTS_{}", set), vertices, 4);
    const auto weights =
        ReadColumn(gltf, source.attributes, fmt::format("WEIGHTS_{}", set), vertices, 4);
    for (size_t i = 0; i < joints.size(); ++i) {
      if (weights[i] <= 0) continue;
      deformer.influences[(i / 4 * sets + set) * 4 + i % 4] = {
          static_cast<uint32_t>(std::clamp(joints[i], 0.0f, 1e9f)), weights[i]};
    }
  }
  for (size_t first = 0; first < deformer.influences.size(); first += 4 * sets) {
    const auto own = std::span(deformer.influences).subspan(first, 4 * sets);
    float total = 0;
    for (const auto& influence : own) total += influence.weight;
    if (total == 0) own[0].weight = total = 1;
    for (auto& influence : own) influence.weight /= total;
  }
}

Deformer ReadDeformer(const tinygltf::Model& gltf, const tinygltf::Primitive& source,
                      size_t vertices) {
  Deformer deformer;
  ReadInfluences(gltf, source, vertices, deformer);
  deformer.shifts.resize(source.targets.size() * vertices);
  for (size_t target = 0; target < source.targets.size(); ++target) {
    const auto read = [&](const char* name, auto member) {
      const std::vector<float> values = At(fmt::format("targets[{}]", target), [&] {
        return ReadColumn(gltf, source.targets[target], name, vertices, 3);
      });
      for (size_t i = 0; i < values.size(); ++i)
        (deformer.shifts[target * vertices + i / 3].*member)[i % 3] = values[i];
    };
    read("POSITION", &Deformer::Shift::position);
    read("NORMAL", &Deformer::Shift::normal);
    read("TANGENT", &Deformer::Shift::tangent);
  }
  return deformer;
}

}  // namespace

GltfPrimitive ReadGltfPrimitive(const tinygltf::Model& gltf, const tinygltf::Primitive& source,
                                const UvPlan& plan) {
  if (source.mode > TINYGLTF_MODE_TRIANGLE_FAN) Reject("mode is {}; expected 0 to 6", source.mode);
  GltfPrimitive primitive{ReadVertices(gltf, source, plan)};
  MeshData& mesh = primitive.mesh;
  primitive.file_vertices = mesh.vertices.size();
  std::vector<uint32_t> corners(mesh.vertices.size());
  std::iota(corners.begin(), corners.end(), 0);
  if (!source.targets.empty() || source.attributes.contains("JOINTS_0")) {
    mesh.origins = corners;
    for (const auto& influence :
         primitive.deformer.emplace(ReadDeformer(gltf, source, corners.size())).influences)
      primitive.joints = std::max(primitive.joints, influence.joint + 1);
  }
  if (source.indices >= 0)
    corners = At("indices", [&] { return ReadAccessor<uint32_t>(gltf, source.indices).values; });
  if (source.mode >= TINYGLTF_MODE_TRIANGLES) {
    mesh.indices = TriangleList(std::move(corners), source.mode);
    return primitive;
  }
  primitive.unlit = !mesh.has_normals;
  mesh = source.mode == TINYGLTF_MODE_POINTS
             ? PointsAsTriangles(mesh, corners)
             : LinesAsTriangles(mesh, LineList(std::move(corners), source.mode));
  return primitive;
}

std::pair<std::shared_ptr<const Mesh>, std::shared_ptr<const Deformer>> Prepare(
    GltfPrimitive primitive) {
  if (!primitive.deformer) return {PrepareMesh(std::move(primitive.mesh)), nullptr};
  const Deformer& given = *primitive.deformer;
  MeshData& mesh = primitive.mesh;
  auto deformer = std::make_shared<Deformer>(Deformer{.flat = !mesh.has_normals});
  Validate(mesh);
  Complete(mesh);
  if (mesh.indices.empty()) return {};
  const size_t each = given.influences.size() / primitive.file_vertices;
  for (const uint32_t origin : mesh.origins) {
    for (size_t k = 0; k < each; ++k)
      deformer->influences.push_back(given.influences[origin * each + k]);
  }
  for (size_t first = 0; first < given.shifts.size(); first += primitive.file_vertices) {
    for (const uint32_t origin : mesh.origins)
      deformer->shifts.push_back(given.shifts[first + origin]);
  }
  mesh.closed = IsClosed(mesh);
  return {PrepareDeformedMesh(std::move(mesh)), deformer};
}

}  // namespace farlight
