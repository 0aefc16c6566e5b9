#include "server/drake/endpoint.h"

#include <charconv>
#include <cstring>

#include "renderer/core/text.h"
#include "server/drake/form.h"
#include "server/schedule/frame_job.h"
#include "server/wire/fields.h"

namespace farlight::drake {
namespace {

std::string_view Field(const Form& form, std::string_view name) {
  const auto found = form.find(name);
  if (found == form.end()) Reject("the form lacks the field '{}'", name);
  return found->second;
}

double Number(const Form& form, std::string_view name, const wire::Range& range) {
  const std::string_view text = Field(form, name);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end())
    Reject("{}: expected a number, but found {}", name, Quoted(text));
  return wire::Number(name, value, range);
}

Output ReadOutput(const Form& form) {
  const std::string_view type = Field(form, "image_type");
  for (const Output output : {kColor, kDepth, kLabel}) {
    if (type == kOutputTraits[output].name) return output;
  }
  Reject("image_type: expected color, depth or label, but found {}", Quoted(type));
}

Camera ReadCamera(const Form& form, Output output) {
  const auto side = [&](std::string_view name) {
    const double count = Number(form, name, {1, 1e9, "a number of pixels"});
    if (count != std::floor(count))
      Reject("{}: expected a whole number, but found {}", name, count);
    At(name, [&] { limits::image_side.Check(static_cast<uint64_t>(count), "it is {} pixels"); });
    return static_cast<int>(count);
  };
  // Drake's pixel (i, j) shows the ray through (i + 0.5, j + 0.5).
  Camera camera{.size = {side("width"), side("height")},
                .calibration = Intrinsics{Number(form, "focal_x", wire::kPositive),
                                          Number(form, "focal_y", wire::kPositive),
                                          Number(form, "center_x", wire::kFinite) - 0.5,
                                          Number(form, "center_y", wire::kFinite) - 0.5},
                .near = Number(form, "near", wire::kPositive),
                .far = Number(form, "far", wire::kPositive)};
  limits::step_pixels.Check(camera.size.area(), "the image has {} pixels");
  if (camera.near >= camera.far)
    Reject("near: it is {}, but must be less than far, which is {}", camera.near, camera.far);
  if (output != kDepth) return camera;
  camera.min_depth = Number(form, "min_depth", wire::kNotNegative);
  camera.max_depth =
      Number(form, "max_depth", {camera.min_depth, limits::kMagnitude, "at least min_depth"});
  return camera;
}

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
