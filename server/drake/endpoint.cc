#include "server/drake/endpoint.h"

#include <cstring>

#include "renderer/core/text.h"
#include "server/drake/form_fields.h"
#include "server/schedule/frame_job.h"

namespace farlight::drake {
namespace {

// A label is the base colour's bytes, inverted so that white is none.
uint32_t LabelOf(const Material& material) {
  uint32_t color = 0;
  for (int i = 0; i < 3; ++i)
    color |= static_cast<uint32_t>(std::lround(255 * material.base_color[i])) << 8 * i;
  return color ^ 0xffffff;
}

std::string LabelPicture(const std::string& raw, Extent size) {
  Image image;
  const std::span pixels(image.Allocate<uint32_t>(size, PixelFormat::kRgbx8), size.area());
  std::memcpy(pixels.data(), raw.data(), raw.size());
  for (uint32_t& pixel : pixels) pixel = ~pixel;
  return Encode(image, {kColor, FileFormat::kPng});
}

void CarryCamera(const std::string& name, const Eigen::Isometry3d& world_from_camera,
                 Snapshot& snapshot) {
  const std::vector<NodeLink>& links = snapshot.contents->links;
  std::vector<bool> carried(links.size());
  Eigen::Isometry3d shift;
  for (size_t i = 0; i < links.size() && !name.empty(); ++i) {
    Eigen::Isometry3d& world_from_node = snapshot.nodes[i].world_from_node;
    if (links[i].name == name) shift = world_from_camera * world_from_node.inverse();
    const std::optional<uint32_t>& parent = links[i].parent;
    carried[i] = links[i].name == name || (parent && carried[*parent]);
    if (carried[i]) world_from_node = shift * world_from_node;
  }
}

std::shared_ptr<const Snapshot> Join(const Preset& preset, const PostedScene& posted,
                                     const View& view) {
  Contents contents = *preset.snapshot->contents;
  for (Surface& surface : contents.surfaces) surface.label = 0;
  const auto node = static_cast<uint32_t>(contents.links.size());
  contents.links.emplace_back();
  for (const Part& part : posted.parts) {
    Surface& surface = contents.surfaces.emplace_back(
        Surface{part.mesh, part.material, part.model_from_mesh, node, LabelOf(part.material)});
    contents.triangles += part.mesh->triangles();
    // Drake states neither which sides show nor that opacity counts, and has no holes in depth.
    Material& material = surface.material;
    const bool faded = material.opacity < 1 && material.alpha_mode == AlphaMode::kOpaque;
    material.double_sided = faded && part.mesh->closed ? 0 : 1;
    if (faded) material.alpha_mode = AlphaMode::kBlend;
    if (!view.outputs[kColor]) material = {};
  }
  const auto joined = preset.snapshot->With(std::move(contents), preset.snapshot->environment);
  joined->nodes.push_back({Eigen::Isometry3d::Identity()});
  CarryCamera(preset.camera, view.world_from_camera, *joined);
  return joined;
}

}  // namespace

void Endpoint::AddPreset(const std::string& name, Session& session) {
  const auto [snapshot, settings] = session.Current();
  const std::vector<std::string> cameras = session.CameraNames();
  const std::scoped_lock lock(mutex_);
  presets_[name] = {snapshot, settings, cameras.empty() ? "" : cameras.front()};
}

Preset Endpoint::PresetAt(const std::string& path) {
  const size_t slash = path.find('/', 1);
  const std::string name =
      slash == std::string::npos ? "default" : PercentDecoded(path.substr(slash + 1));
  const std::scoped_lock lock(mutex_);
  if (const auto found = presets_.find(name); found != presets_.end()) return found->second;
  std::vector<std::string> known;
  known.reserve(presets_.size());
  for (const auto& entry : presets_) known.push_back(entry.first);
  Fail(ErrorCode::kNotFound, "the server has no preset named {}{}", Quoted(name),
       Suggestion(name, known));
}

http::Response Endpoint::Serve(const Backend& backend, http::Exchange& exchange) {
  if (exchange.method != "POST") return {.status = 405, .body = "use POST\n"};
  // Drake does not try again, so it waits for its turn.
  const Intake::Ticket place = backend.intake.Admit(std::chrono::seconds(limits::queue_s.value));
  std::string body;
  metrics::Share in_flight(metrics::uploading_bytes, 0);
  Intake::Ticket memory;
  exchange.ReadBody(limits::upload_bytes, [&](std::string_view piece) {
    in_flight.Grow(static_cast<double>(piece.size()));
    limits::uploading_bytes.Check(static_cast<uint64_t>(metrics::uploading_bytes.value()),
                                  "uploads of {} bytes are on their way");
    if (body.size() + piece.size() > body.capacity()) {
      const size_t size =
          std::max<size_t>(std::strtoull(exchange.Header("content-length").c_str(), nullptr, 10),
                           2 * body.size() + piece.size());
      memory = backend.intake.Reserve(size);
      body.reserve(size);
    }
    body += piece;
  });
  const Preset preset = PresetAt(exchange.path);
  const Form form = ReadForm(exchange.Header("content-type"), body);
  const Output output = ReadOutput(form);
  View view{
      .camera = ReadCamera(form, output), .settings = preset.settings, .outputs = 1ULL << output};
  const std::string_view gltf = Field(form, "scene");
  const PostedScene posted = At("scene", [&] { return reader_.Read(gltf, backend); });
  if (!posted.world_from_camera && !posted.parts.empty())
    Reject(
        "scene: it has no 'Camera Node'. Drake leaves that out if all its geometry is glTF meshes; "
        "add any other shape");
  view.world_from_camera = posted.world_from_camera.value_or(Eigen::Isometry3d::Identity());
  const FileFormat format = output == kColor   ? FileFormat::kPng
                            : output == kDepth ? FileFormat::kTiff
                                               : FileFormat::kRaw;
  const Shoot shoot{Join(preset, posted, view), 0, {{"", view, {{output, format}}}}};
  memory = backend.intake.Reserve(shoot.shots);
  // One device holds all of Drake's meshes.
  std::string image = FrameJob(backend.workers[0], shoot)
                          .Finish([&] { return exchange.open(); })
                          .frames[0]
                          .images[0];
  return {200, output == kDepth ? "image/tiff" : "image/png",
          output == kLabel ? LabelPicture(image, view.camera.size) : std::move(image)};
}

}  // namespace farlight::drake
