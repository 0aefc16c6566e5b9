#include "server/service/calls.h"

#include "renderer/core/flag_limits.h"
#include "renderer/core/machine.h"
#include "server/wire/edit.h"
#include "server/wire/fields.h"
#include "server/wire/pose.h"

namespace farlight {
namespace {

v1::TrackedCamera MessageOf(const TrackedCamera::State& state) {
  v1::TrackedCamera message;
  if (state.version == 0) return message;
  wire::WritePose(state.world_from_camera, *message.mutable_pose());
  message.set_fov_y_deg(state.fov_y_deg);
  message.set_viewer(state.viewer);
  return message;
}

}  // namespace

v1::ServerInfo GetServerInfo(const Backend& backend) {
  v1::ServerInfo info;
  const DeviceInfo& device = backend.workers[0].device();
  info.set_version(FARLIGHT_VERSION);
  info.set_renderer(device.renderer);
  info.set_gl_version(device.api_version);
  info.set_gpu(device.gpu);
  info.set_open_sessions(backend.sessions.size());
  info.set_peak_memory_bytes(PeakMemoryBytes());
  for (size_t i = 0; i < backend.workers.size(); ++i) {
    const DeviceInfo& each = backend.workers[i].device();
    v1::Device& listed = *info.add_devices();
    listed.set_index(each.index);
    listed.set_uuid(each.uuid);
    listed.set_renderer(each.renderer);
    listed.set_gpu(each.gpu);
    listed.set_sessions(backend.workers.sessions(i));
  }
  v1::Limits& published = *info.mutable_limits();
  published.set_max_sessions(backend.sessions.capacity());
  published.set_max_image_side(limits::image_side.value);
  published.set_max_step_pixels(limits::step_pixels.value);
  published.set_max_upload_bytes(limits::upload_bytes.value);
  published.set_max_message_bytes(limits::message_bytes.value);
  info.set_http_address(backend.http_address);
  info.set_node(backend.node);
  info.set_public_url(backend.public_url);
  return info;
}

v1::OpenSessionResponse OpenSession(const Backend& backend, const v1::OpenSessionRequest& request,
                                    const Wanted& wanted) {
  const double lease_s = request.has_lease_s()
                             ? wire::Number("lease_s", request.lease_s(),
                                            {1e-3, 86400, "seconds, above 0 and up to 86400"})
                             : backend.default_lease.count();
  backend.sessions.CheckRoom();
  const Intake::Ticket ticket = backend.intake.AdmitStep();
  const wire::LoadedEdit scene = wire::LoadScene(request.scene(), backend.assets, request.record());
  v1::OpenSessionResponse response;
  if (!wire::Report(scene, response)) return response;
  backend.intake.Reserve(scene.bytes);
  const std::string name =
      Printable(request.name().empty() ? request.scene().path() : request.name(), 200);
  const auto session = std::make_shared<Session>(
      backend.workers.Assign(),
      request.record() ? std::make_unique<Recording>(backend.recording_folder) : nullptr,
      Session::Title{name, request.unattended()});
  session->Update(scene.script, scene.entry);
  if (!wanted()) return response;  // No one would learn its id.
  for (const std::string& camera : session->CameraNames()) response.add_cameras(camera);
  response.set_lease_s(lease_s);
  response.set_session(backend.sessions.Add(session, SessionTable::Seconds(lease_s)));
  return response;
}

v1::UpdateResponse Update(const Backend& backend, const v1::UpdateRequest& request) {
  const auto session = backend.sessions.Pin(request.session());
  const Intake::Ticket ticket = backend.intake.AdmitStep();
  const wire::LoadedEdit edit =
      wire::LoadEdit(request, backend.assets, session->recording() != nullptr);
  v1::UpdateResponse response;
  if (!wire::Report(edit, response)) return response;
  if (edit.bytes > 0) backend.intake.Reserve(edit.bytes);
  response.set_scene_version(session->Update(edit.script, edit.entry));
  return response;
}

v1::TrackedCamera GetTrackedCamera(const Backend& backend,
                                   const v1::GetTrackedCameraRequest& request) {
  return MessageOf(backend.sessions.Pin(request.session())->tracked_camera().Get());
}

v1::TrackedCamera SetTrackedCamera(const Backend& backend,
                                   const v1::SetTrackedCameraRequest& request) {
  std::optional<double> fov_y_deg;
  if (request.has_fov_y_deg())
    fov_y_deg =
        wire::Number("fov_y_deg", request.fov_y_deg(), {1e-3, 179.9, "an angle between 0 and 180"});
  const Eigen::Isometry3d pose =
      wire::Within("pose", [&] { return wire::ReadPose(request.pose()); });
  return MessageOf(backend.sessions.Pin(request.session())
                       ->tracked_camera()
                       .Set(pose, fov_y_deg, Printable(request.viewer(), 200)));
}

void FollowTrackedCamera(const Backend& backend, const v1::GetTrackedCameraRequest& request,
                         const Wanted& wanted,
                         const std::function<void(const v1::TrackedCamera&)>& send) {
  const auto session = backend.sessions.Pin(request.session());
  for (uint64_t seen = 0; wanted() && !session->closed();) {
    const TrackedCamera::State state =
        session->tracked_camera().Get(seen, std::chrono::milliseconds(200));
    if (std::exchange(seen, state.version) != state.version) send(MessageOf(state));
  }
}

}  // namespace farlight
