#include "server/viewer/sockets.h"

#include "server/http/errors.h"
#include "server/service/streams.h"
#include "server/viewer/preview.h"
#include "server/wire/json_reader.h"
#include "server/wire/json_writer.h"

namespace farlight::viewer {
namespace {

bool Receive(http::Exchange& socket, google::protobuf::Message& request) try {
  const std::optional<std::string> text = socket.Receive();
  request.Clear();
  if (text) wire::ReadJson(*text, request);
  return text.has_value();
} catch (const Error& error) {
  socket.Send(http::ResponseTo(error).body);
  return false;
}

bool SendFrame(http::Exchange& socket, v1::Rendering rendering) {
  std::string picture;
  if (rendering.frames_size() > 0) {
    const v1::Frame& frame = rendering.frames(0);
    const v1::Image& image = frame.images(0);
    const Extent size{static_cast<int>(frame.width()), static_cast<int>(frame.height())};
    picture = image.format() == "raw" ? Preview(ParseEncoding(image.output()).output, size,
                                                image.data(), FileFormat::kJpeg)
                                      : image.data();
  }
  for (v1::Frame& frame : *rendering.mutable_frames()) frame.clear_images();
  return socket.Send(wire::WriteJson(rendering) + '\0' + picture);
}

}  // namespace

void Watch(const Backend& backend, http::Exchange& socket) {
  ServeWatch(backend,
             {[&](v1::WatchRequest& request) { return Receive(socket, request); },
              [&](v1::Rendering rendering) { return SendFrame(socket, std::move(rendering)); },
              [&] { socket.Shut(); }, [&] { return socket.open(); }});
}

void Follow(const Backend& backend, http::Exchange& socket) {
  v1::GetTrackedCameraRequest request;
  if (!Receive(socket, request)) return;
  FollowTrackedCamera(
      backend, request, [&] { return socket.open(); },
      [&](const v1::TrackedCamera& camera) { socket.Send(wire::WriteJson(camera)); });
}

}  // namespace farlight::viewer
