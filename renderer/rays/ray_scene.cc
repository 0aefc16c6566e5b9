#include "renderer/rays/ray_scene.h"

#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "renderer/core/error.h"
#include "renderer/core/parallel.h"
#include "renderer/rays/embree.h"

namespace farlight::rays {
namespace {

// Entering an instance costs as much as several triangles, so boxes and planes join the top level,
// if they are few enough to build in each frame.
constexpr size_t kSmallMesh = 80;
constexpr size_t kLooseTriangles = 2048;

// Embree may abort on a ray whose numbers pass 1e18, in the scene's frame or an instance's. Rays
// within this limit, and instances within the next, keep under that.
constexpr float kLargestRay = 1e9f;
constexpr double kLargestInverse = 1e8;

// It is never released, as meshes with static storage keep their trees.
RTCDevice TheDevice() {
  static RTCDevice kept = [] {
    RTCDevice device = rtcNewDevice(nullptr);
    if (device == nullptr) Fail(ErrorCode::kUnavailable, "Embree cannot run on this processor");
    if (rtcGetDeviceProperty(device, RTC_DEVICE_PROPERTY_RAY_MASK_SUPPORTED) == 0)
      Fail(ErrorCode::kUnavailable, "Embree was built without EMBREE_RAY_MASK");
    return device;
  }();
  return kept;
}

embree::Scene NewScene() {
  embree::Scene scene(rtcNewScene(TheDevice()), rtcReleaseScene);
  // Robust: no ray slips between two triangles.
  rtcSetSceneFlags(scene.get(), RTC_SCENE_FLAG_ROBUST | embree::kTakesFilters);
  return scene;
}

uint32_t MaskOf(bool plain) { return plain ? 1 : 2; }

void Attach(RTCScene scene, RTCGeometry geometry, uint32_t id, uint32_t mask) {
  rtcSetGeometryMask(geometry, mask);
  rtcCommitGeometry(geometry);
  rtcAttachGeometryByID(scene, geometry, id);
  rtcReleaseGeometry(geometry);
}

void Build(RTCScene scene) {
  tbb::this_task_arena::isolate([&] { rtcCommitScene(scene); });
  const RTCError error = rtcGetDeviceError(TheDevice());
  if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
  if (error != RTC_ERROR_NONE)
    Fail(ErrorCode::kInternal, "Embree error {}", static_cast<int>(error));
}

// It still lacks vertices.
RTCGeometry NewTriangles(const Mesh& mesh) {
  RTCGeometry geometry = rtcNewGeometry(TheDevice(), RTC_GEOMETRY_TYPE_TRIANGLE);
  rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                             mesh.shaded.indices.data(), 0, 3 * sizeof(uint32_t), mesh.triangles());
  return geometry;
}

// Of level 0.
size_t VertexCount(const Mesh& mesh) {
  return mesh.shaded.lods.size() > 1 ? mesh.shaded.lods[1].base_vertex
                                     : mesh.shaded.vertices.size();
}

struct MeshTree {
  explicit MeshTree(const Mesh& mesh) {
    RTCGeometry geometry = NewTriangles(mesh);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                               mesh.shaded.vertices.data(), 0, sizeof(Vertex), VertexCount(mesh));
    Attach(scene.get(), geometry, 0, ~0U);
    Build(scene.get());
  }

  embree::Scene scene = NewScene();
};

RTCScene TreeOf(const Mesh& mesh) { return mesh.ray_tree.Get<MeshTree>(mesh).scene.get(); }

RTCGeometry NewInstance(const Mesh& mesh, const Eigen::Affine3d& scene_from_mesh) {
  RTCGeometry geometry = rtcNewGeometry(TheDevice(), RTC_GEOMETRY_TYPE_INSTANCE);
  rtcSetGeometryInstancedScene(geometry, TreeOf(mesh));
  const Eigen::Matrix<float, 3, 4> matrix = scene_from_mesh.affine().cast<float>();
  rtcSetGeometryTransform(geometry, 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, matrix.data());
  return geometry;
}

RTCGeometry NewLooseTriangles(const Mesh& mesh, const Eigen::Affine3d& scene_from_mesh) {
  RTCGeometry geometry = NewTriangles(mesh);
  auto* corners = static_cast<vec3*>(rtcSetNewGeometryBuffer(
      geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(vec3), VertexCount(mesh)));
  if (corners == nullptr) throw std::bad_alloc();
  for (const Vertex& vertex : mesh.shaded.vertices.first(VertexCount(mesh)))
    *corners++ = ToVec3(scene_from_mesh * Eigen::Vector3f(vertex.position.data()).cast<double>());
  return geometry;
}

glm::mat3 ToMat3(const Eigen::Matrix3d& m) {
  return {ToVec3(m.col(0)), ToVec3(m.col(1)), ToVec3(m.col(2))};
}

[[gnu::always_inline]] inline bool CanCast(const Ray& ray) {
  const vec3 size = abs(ray.origin) + abs(ray.direction);
  return (ray.near >= 0) & (ray.near <= ray.far) & (size.x + size.y + size.z < kLargestRay);
}

RTCRay ToEmbree(const Ray& ray) {
  const auto [o, near, d, far] = ray;
  return {o.x, o.y, o.z, near, d.x, d.y, d.z, 0, far, ~0U};
}

Hit FromEmbree(const RTCHit& hit, float t) {
  return {hit.instID[0] != RTC_INVALID_GEOMETRY_ID ? hit.instID[0] : hit.geomID,
          hit.primID,
          {hit.u, hit.v},
          t,
          {hit.Ng_x, hit.Ng_y, hit.Ng_z}};
}

struct FilteredQuery : embree::Query {
  explicit FilteredQuery(HitFilter hit_filter) : Query(Filter), stops(hit_filter) {}

  static void Filter(const RTCFilterFunctionNArguments* arguments) {
    const Hit hit =
        FromEmbree(rtcGetHitFromHitN(arguments->hit, 1, 0), RTCRayN_tfar(arguments->ray, 1, 0));
    if (!static_cast<const FilteredQuery*>(arguments->context)->stops(hit)) *arguments->valid = 0;
  }

  HitFilter stops;
};

struct CrossingQuery : embree::Query {
  using Visit = std::function<void(int, const Hit&)>;

  explicit CrossingQuery(const Visit& visitor) : Query(Filter), visit(visitor) {}

  static void Filter(const RTCFilterFunctionNArguments* arguments) {
    const unsigned count = arguments->N;
    for (unsigned i = 0; i < count; ++i) {
      if (std::exchange(arguments->valid[i], 0) == 0) continue;
      static_cast<const CrossingQuery*>(arguments->context)
          ->visit(static_cast<int>(RTCRayN_id(arguments->ray, count, i)),
                  FromEmbree(rtcGetHitFromHitN(arguments->hit, count, i),
                             RTCRayN_tfar(arguments->ray, count, i)));
    }
  }

  const Visit& visit;
};

// Returns which of its rays to cast.
Packet::Lanes<int> Prepare(Packet& packet, uint32_t mask) {
  static_assert(sizeof(Packet) >= sizeof(RTCRayHit16) &&
                offsetof(Packet, instance) == offsetof(RTCRayHit16, hit.instID));
  packet.time.fill(0);
  packet.options[0].fill(mask);
  packet.options[2].fill(0);
  Packet::Lanes<int> valid{};
  for (int i = 0; i < Packet::kRays; ++i) valid[i] = CanCast(packet.RayAt(i)) ? -1 : 0;
  return valid;
}

}  // namespace

RayScene::RayScene(const Snapshot& snapshot, const Eigen::Vector3d& origin)
    : contents_(snapshot.contents),
      surfaces_(contents_->surfaces.data()),
      origin_(origin),
      tree_(NewScene()) {
  const std::vector<Surface>& surfaces = contents_->surfaces;
  size_t small_triangles = 0;
  std::vector<const Mesh*> unbuilt;
  for (const Surface& surface : surfaces) {
    const Mesh& mesh = *surface.mesh;
    if (mesh.triangles() <= kSmallMesh) small_triangles += mesh.triangles();
    if (mesh.triangles() > kSmallMesh && mesh.ray_tree.empty()) unbuilt.push_back(&mesh);
  }
  std::sort(unbuilt.begin(), unbuilt.end());
  unbuilt.erase(std::unique(unbuilt.begin(), unbuilt.end()), unbuilt.end());
  ParallelFor(unbuilt.size(), [&](size_t i) { TreeOf(*unbuilt[i]); });

  placements_.reserve(surfaces.size());
  for (const Surface& surface : surfaces) {
    const Mesh& mesh = *surface.mesh;
    const Eigen::Affine3d scene_from_mesh =
        Eigen::Translation3d(-origin) * snapshot.WorldFromMesh(surface);
    const Eigen::Matrix3d linear = scene_from_mesh.linear();
    const Eigen::Matrix3d inverse = linear.inverse();
    const bool invertible = inverse.norm() < kLargestInverse && linear.norm() < kLargestRay &&
                            inverse.norm() * linear.norm() < kLargestInverse &&
                            scene_from_mesh.translation().norm() < kLargestRay;
    const bool loose =
        !invertible || (mesh.triangles() <= kSmallMesh && small_triangles <= kLooseTriangles);
    flattened_ &= loose;
    Attach(tree_.get(), (loose ? NewLooseTriangles : NewInstance)(mesh, scene_from_mesh),
           placements_.size(), MaskOf(surface.plain()));
    const glm::mat3 normals = ToMat3(inverse.transpose().normalized());
    const bool mirrored = linear.determinant() < 0;
    placements_.push_back({ToMat3(linear), ToVec3(scene_from_mesh.translation()),
                           loose ? glm::mat3(mirrored ? -1.0f : 1.0f) : normals, mirrored});
  }
  Build(tree_.get());
}

Eigen::Vector3d RayScene::OriginFor(const Eigen::Vector3d& eye) {
  constexpr double kSpacing = 2;
  return (eye / kSpacing).array().round() * kSpacing + 0.0;
}

Hit RayScene::Intersect(const Ray& ray, HitFilter stops) const {
  RTCRayHit record{ToEmbree(ray),
                   {.geomID = RTC_INVALID_GEOMETRY_ID, .instID = {RTC_INVALID_GEOMETRY_ID}}};
  if (CanCast(ray)) FilteredQuery(stops).Intersect(tree_.get(), record);
  return FromEmbree(record.hit, record.ray.tfar);
}

void RayScene::Intersect(Packet& packet, bool coherent) const {
  alignas(64) const Packet::Lanes<int> valid = Prepare(packet, ~0U);
  packet.geometry.fill(Hit::kNothing);
  packet.instance.fill(Hit::kNothing);
  embree::Query().Intersect(tree_.get(), valid.data(), reinterpret_cast<RTCRayHit16&>(packet),
                            coherent);
}

void RayScene::Cross(Packet& packet, const std::function<void(int, const Hit&)>& visit) const {
  alignas(64) const Packet::Lanes<int> valid = Prepare(packet, ~0U);
  std::iota(packet.options[1].begin(), packet.options[1].end(), 0);
  packet.geometry.fill(Hit::kNothing);
  CrossingQuery(visit).Intersect(tree_.get(), valid.data(), reinterpret_cast<RTCRayHit16&>(packet),
                                 true);
}

void RayScene::Occlude(Packet& packet, bool plain) const {
  alignas(64) const Packet::Lanes<int> valid = Prepare(packet, MaskOf(plain));
  embree::Query().Occlude(tree_.get(), valid.data(), reinterpret_cast<RTCRay16&>(packet));
}

bool RayScene::Occluded(const Ray& ray, HitFilter stops) const {
  RTCRay record = ToEmbree(ray);
  if (CanCast(ray)) FilteredQuery(stops).Occlude(tree_.get(), record);
  return record.tfar == -INFINITY;
}

}  // namespace farlight::rays
