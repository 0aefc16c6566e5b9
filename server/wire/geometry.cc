#include "server/wire/geometry.h"

#include <numeric>

#include "renderer/core/digest.h"
#include "renderer/core/weak_cache.h"
#include "renderer/import/array_mesh.h"
#include "renderer/import/shapes.h"
#include "server/wire/fields.h"

namespace farlight::wire {
namespace {

MeshData ReadMesh(const v1::Mesh& message) {
  if (message.positions().empty() || message.positions_size() % 3 != 0) {
    Reject("mesh.positions: expected 3 numbers a vertex, but found {} in all",
           message.positions_size());
  }
  const int count = message.positions_size() / 3;
  MeshData mesh;
  mesh.vertices.resize(count);
  const auto read = [&](std::string_view field, const auto& values, int width, const auto& store) {
    if (!values.empty() && values.size() != width * count) {
      Reject("mesh.{}: expected {} numbers for {} vertices, but found {}", field, width * count,
             count, values.size());
    }
    for (int i = 0; i < values.size(); ++i) store(mesh.vertices[i / width], i % width, values[i]);
    return !values.empty();
  };
  read("positions", message.positions(), 3, [](Vertex& v, int k, float x) { v.position[k] = x; });
  read("uvs", message.uvs(), 2, [](Vertex& v, int k, float x) { v.uv0[k] = x; });
  mesh.has_normals =
      read("normals", message.normals(), 3, [](Vertex& v, int k, float x) { v.normal[k] = x; });
  mesh.has_colors = read("colors", message.colors(), message.colors_size() == 4 * count ? 4 : 3,
                         [](Vertex& v, int k, float x) {
                           v.color[k] =
                               ColorChannel(static_cast<float>(Number("mesh.colors", x, kUnit)));
                         });
  mesh.indices.assign(message.indices().begin(), message.indices().end());
  if (mesh.indices.empty()) {
    mesh.indices.resize(count);
    std::iota(mesh.indices.begin(), mesh.indices.end(), 0);
  }
  return mesh;
}

// Objects and sessions that give the same arrays share one mesh.
std::shared_ptr<const Model> SharedMesh(const v1::Mesh& message) {
  static WeakCache<std::string, Model> cache;
  return cache.Get(DigestOf(message.SerializeAsString()), [&] {
    MeshData mesh = ReadMesh(message);
    return At("mesh", [&] { return MakeArrayModel(std::move(mesh)); });
  });
}

}  // namespace

std::shared_ptr<const Model> ReadGeometry(const v1::Object& object) {
  switch (object.geometry_case()) {
    case v1::Object::kBox:
      return MakeBox(Numbers<3>("box.size", object.box().size(), kPositive));
    case v1::Object::kSphere:
      return MakeEllipsoid(
          Eigen::Vector3d::Constant(Number("sphere.radius", object.sphere().radius(), kPositive)));
    case v1::Object::kEllipsoid:
      return MakeEllipsoid(Numbers<3>("ellipsoid.radii", object.ellipsoid().radii(), kPositive));
    case v1::Object::kCylinder:
      return MakeCylinder(Number("cylinder.radius", object.cylinder().radius(), kPositive),
                          Number("cylinder.length", object.cylinder().length(), kPositive));
    case v1::Object::kCapsule:
      return MakeCapsule(Number("capsule.radius", object.capsule().radius(), kPositive),
                         Number("capsule.length", object.capsule().length(), kNotNegative));
    case v1::Object::kPlane:
      return MakePlane(Numbers<2>("plane.size", object.plane().size(), kPositive));
    default:
      return SharedMesh(object.mesh());
  }
}

std::shared_ptr<const Model> ReadVertices(const v1::Vertices& message, const Model& model) {
  const size_t count = model.arrays->vertices.size();
  const auto read = [&](std::string_view field, const auto& values, bool required) {
    const std::span<const float> numbers(values.data(), values.size());
    if (numbers.size() != 3 * count && (required || !numbers.empty()))
      Reject("{}: expected {} numbers for {} vertices, but found {}", field, 3 * count, count,
             numbers.size());
    return numbers;
  };
  return Deformed(model, read("positions", message.positions(), true),
                  read("normals", message.normals(), false));
}

}  // namespace farlight::wire
