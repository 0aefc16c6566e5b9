#include "server/viewer/queries.h"

#include <cstring>

#include "renderer/core/flag_limits.h"
#include "renderer/core/json.h"
#include "renderer/core/text.h"
#include "renderer/scene/lens.h"
#include "server/schedule/light_report.h"
#include "server/viewer/preview.h"
#include "server/wire/json_writer.h"
#include "server/wire/pose.h"
#include "server/wire/scene_notes.h"
#include "server/wire/view.h"

namespace farlight::viewer {
namespace {

using Eigen::Vector3d;

Json ListOf(const Vector3d& v) { return {v.x(), v.y(), v.z()}; }

Json PoseOf(const Eigen::Isometry3d& transform) {
  v1::Pose pose;
  wire::WritePose(transform, pose);
  return wire::ToJson(pose);
}

// A floor would dwarf what stands on it, so flat things count only if there is nothing else.
Json BoundsOf(const Snapshot& snapshot) {
  std::array<Eigen::AlignedBox3d, 2> boxes;
  for (const Surface& surface : snapshot.contents->surfaces) {
    const Eigen::AlignedBox3d box =
        surface.mesh->bounds.cast<double>().transformed(snapshot.WorldFromMesh(surface));
    if (!surface.lamp) boxes[box.sizes().z() < 0.02 * box.sizes().head<2>().minCoeff()].extend(box);
  }
  const Eigen::AlignedBox3d& box = boxes[boxes[0].isEmpty()];
  if (box.isEmpty()) return {{"center", {0, 0, 0}}, {"radius", 1}};
  return {{"center", ListOf(box.center())}, {"radius", std::max(box.diagonal().norm() / 2, 1e-6)}};
}

// Of its first part, as the model and the object give it between them.
Json MaterialOf(const Object& object) {
  const bool shown = object.model && !object.model->parts.empty();
  const Material m =
      Overridden(shown ? object.model->parts[0].material : Material(), object.material, false);
  return {{"base_color", m.base_color},
          {"metallic", m.metallic},
          {"roughness", m.roughness},
          {"transmission", m.transmission},
          {"emissive", m.emissive}};
}

Shoot Plan(const Look& look, const v1::View& view) {
  Shoot shoot = look.session.Look(wire::ReadView(view, "view"));
  if (!look.request.solo().empty())
    shoot.snapshot = WithOneLight(*shoot.snapshot, look.request.solo());
  shoot.shots.resize(1);
  return shoot;
}

EncodedFrame Draw(const Look& look, const Shoot& shoot) {
  const Intake::Ticket place = look.backend.intake.Admit();
  const Intake::Ticket memory = look.backend.intake.Reserve(shoot.shots);
  return FrameJob(look.backend.workers[look.session.device()], shoot).Finish(look.wanted).frames[0];
}

template <typename Sample>
Sample SampleOf(const std::string& raw, size_t index) {
  Sample sample{};
  std::memcpy(&sample, &raw[index * sizeof(sample)], sizeof(sample));
  return sample;
}

}  // namespace

Json Describe(Session& session, const std::string& object) {
  Json answer;
  session.Read([&](const Scene::Edit& live, const Snapshot& snapshot, const std::any& notes) {
    const v1::Scene scene = wire::ReadNotes(notes, live, object).scene;
    answer = {{"scene", wire::ToJson(scene)},
              {"version", snapshot.version},
              {"bounds", BoundsOf(snapshot)},
              {"places", Json::array()}};
    const auto place = [&](const std::string& name) {
      const Node node = live.Get(name);
      const Eigen::Isometry3d world = live.WorldFrom(node);
      answer["places"].push_back({{"name", name},
                                  {"world", PoseOf(world)},
                                  {"parent", PoseOf(world * node.parent_from_node.inverse())}});
    };
    for (const v1::Light& light : scene.lights()) place(light.name());
    for (const v1::Camera& camera : scene.cameras()) place(camera.name());
    if (scene.objects_size() > 0)
      answer["material"] = MaterialOf(std::get<Object>(live.Get(object).thing));
  });
  return answer;
}

std::string SceneFile(Session& session) {
  wire::NotedScene noted;
  session.Read([&](const Scene::Edit& live, const Snapshot& /*snapshot*/, const std::any& notes) {
    noted = wire::ReadNotes(notes, live);
  });
  uint64_t bytes = 0;
  for (const auto& asset : noted.assets) {
    At(Quoted(asset.first), [&] {
      const MappedFile file(*asset.second);
      limits::upload_bytes.Check(bytes += file.bytes().size() / 3 * 4,
                                 "the scene file would have at least {} bytes");
      (*noted.scene.mutable_embedded())[asset.first] = Base64(file.bytes());
    });
  }
  return wire::WriteJson(noted.scene, 1) + '\n';
}

Json Pick(const Look& look, double x, double y) {
  v1::View asked = look.request.view();
  asked.clear_outputs();
  for (const char* output : {"depth", "label", "radiance", "instance"}) asked.add_outputs(output);
  Shoot shoot = Plan(look, asked);
  Camera& camera = shoot.shots[0].view.camera;
  const auto index = [](double place, int count) {
    return static_cast<int>(std::clamp(place * count, 0.0, count - 1.0));
  };
  Eigen::Vector2i pixel(index(x, camera.size.width), index(y, camera.size.height));
  const Lens lens(camera);
  const std::optional<CameraRay> ray = lens.RayAt(pixel.cast<double>());
  if (Settings& settings = shoot.shots[0].view.settings; settings.engine == EngineKind::kPath) {
    // Where the lens can be cropped, only that pixel is traced.
    const bool cropped =
        !lens.orthographic() && camera.projection != Projection::kPanorama && !camera.plate;
    settings.samples = cropped ? 4096 : 4;
    settings.denoise = false;
    if (const Intrinsics& k = lens.intrinsics(); cropped) {
      camera.calibration = {k.fx, k.fy, k.cx - pixel.x(), k.cy - pixel.y()};
      camera.size = {1, 1};
      pixel.setZero();
    }
  }
  const std::vector<std::string> images = Draw(look, shoot).images;
  const size_t i = size_t{1} * pixel.y() * camera.size.width + pixel.x();
  Json answer{{"radiance", SampleOf<std::array<float, 3>>(images[2], i)}};
  const auto instance = SampleOf<uint32_t>(images[3], i);
  if (instance == 0) return answer;
  answer["object"] = Json::parse(images[4]).at(std::to_string(instance));
  answer["label"] = SampleOf<uint32_t>(images[1], i);
  if (const auto depth = SampleOf<float>(images[0], i); ray && depth > 0 && std::isfinite(depth)) {
    answer["depth"] = depth;
    answer["point"] =
        ListOf(shoot.shots[0].view.world_from_camera * (ray->origin + depth * ray->direction));
  }
  return answer;
}

std::string Picture(const Look& look) {
  Shoot shoot = Plan(look, look.request.view());
  Encoding& encoding = shoot.shots[0].encodings[0];
  const bool shown = encoding.output == kColor || encoding.output == kFalseColor;
  encoding.format = shown ? FileFormat::kPng : FileFormat::kRaw;
  const std::string image = Draw(look, shoot).images[0];
  return shown ? image
               : Preview(encoding.output, shoot.shots[0].view.camera.size, image, FileFormat::kPng);
}

}  // namespace farlight::viewer
