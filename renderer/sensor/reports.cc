#include "renderer/sensor/reports.h"

#include "renderer/core/json.h"
#include "renderer/scene/lens.h"

namespace farlight::sensor {
namespace {

struct Tally {
  uint32_t pixels = 0;
  Eigen::AlignedBox2i box;
};

// For each of Contents::objects.
std::vector<Tally> TallyObjects(const HitFrame& frame) {
  const Contents& contents = *frame.snapshot.contents;
  const Image& layer = frame.layers[kSurfaceLayer];
  std::vector<Tally> tallies(contents.objects.size());
  const auto* row = layer.samples<uint32_t>();
  for (int y = 0; y < layer.size.height; ++y, row += layer.size.width) {
    for (int x = 0, end = 0; x < layer.size.width; x = end) {
      while (end < layer.size.width && row[end] == row[x]) ++end;
      if (row[x] == 0) continue;
      Tally& tally = tallies[contents.surfaces[row[x] - 1].instance - 1];
      tally.pixels += end - x;
      tally.box.extend(Eigen::Vector2i(x, y)).extend(Eigen::Vector2i(end - 1, y));
    }
  }
  return tallies;
}

// In the object's frame, with its scale.
Eigen::AlignedBox3d BoundsOf(std::span<const Surface> surfaces) {
  Eigen::AlignedBox3d bounds;
  for (const Surface& surface : surfaces) {
    const Eigen::Array33d linear = surface.node_from_mesh.linear().cwiseAbs();
    const Mesh& mesh = *surface.mesh;
    if ((linear > 1e-9 * linear.maxCoeff()).count() <= 3) {
      bounds.extend(mesh.bounds.cast<double>().transformed(surface.node_from_mesh));
      continue;
    }
    // A turned box would be loose.
    for (const Position& position : mesh.welded.vertices)
      bounds.extend(surface.node_from_mesh * Eigen::Vector3f(position.data()).cast<double>());
  }
  return bounds;
}

Json ListOf(const Eigen::Vector3d& v) { return {v.x(), v.y(), v.z()}; }

Json RowsOf(const Eigen::Isometry3d& transform) {
  Json rows;
  for (const auto row : transform.matrix().rowwise())
    rows.push_back({row[0], row[1], row[2], row[3]});
  return rows;
}

}  // namespace

std::string ReportNames(const HitFrame& frame) {
  const Contents& contents = *frame.snapshot.contents;
  const std::vector<Tally> tallies = TallyObjects(frame);
  Json names = Json::object();
  for (size_t i = 0; i < tallies.size(); ++i) {
    if (tallies[i].pixels == 0) continue;
    names[std::to_string(i + 1)] =
        contents.links[contents.surfaces[contents.objects[i].first_surface].node].name;
  }
  return names.dump();
}

std::string ReportObjects(const HitFrame& frame, std::span<const uint32_t> unhidden) {
  const Contents& contents = *frame.snapshot.contents;
  const std::vector<Tally> tallies = TallyObjects(frame);
  Json objects = Json::object();
  for (size_t i = 0; i < tallies.size(); ++i) {
    const auto& [pixels, box] = tallies[i];
    const uint32_t alone = std::max(unhidden[i], pixels);
    if (alone == 0) continue;
    const auto surfaces =
        std::span(contents.surfaces)
            .subspan(contents.objects[i].first_surface, contents.objects[i].surface_count);
    const Eigen::Isometry3d& world_from_object =
        frame.snapshot.nodes[surfaces[0].node].world_from_node;
    const Eigen::AlignedBox3d bounds = BoundsOf(surfaces);
    objects[contents.links[surfaces[0].node].name] = {
        {"instance", i + 1},
        {"label", surfaces[0].label},
        {"pixels", pixels},
        {"visible_fraction", 1.0 * pixels / alone},
        {"box", pixels == 0
                    ? Json()
                    : Json{box.min().x(), box.min().y(), box.sizes().x() + 1, box.sizes().y() + 1}},
        {"camera_from_object", RowsOf(frame.view.world_from_camera.inverse() * world_from_object)},
        {"world_from_object", RowsOf(world_from_object)},
        {"box_3d_center", ListOf(bounds.center())},
        {"box_3d_size", ListOf(bounds.sizes())}};
  }
  return objects.dump();
}

std::string ReportCamera(const View& view, double exposure) {
  const Lens lens(view.camera);
  const Intrinsics& k = lens.intrinsics();
  return Json{{"width", lens.size().width},
              {"height", lens.size().height},
              {"projection", NameOf(view.camera.projection)},
              {"intrinsics", {{"fx", k.fx}, {"fy", k.fy}, {"cx", k.cx}, {"cy", k.cy}}},
              {"distortion", view.camera.distortion},
              {"depth_is_distance", lens.depth_is_distance()},
              {"world_from_camera", RowsOf(view.world_from_camera)},
              {"exposure", exposure}}
      .dump();
}

}  // namespace farlight::sensor
