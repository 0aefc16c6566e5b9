#include "server/viewer/viewer.h"

#include "renderer/core/json.h"
#include "renderer/core/text.h"
#include "server/service/calls.h"
#include "server/viewer/queries.h"
#include "server/viewer/sockets.h"
#include "server/wire/json_reader.h"
#include "server/wire/json_writer.h"

namespace farlight::viewer {
namespace {

using http::Exchange, http::Response;

Response Page(const std::string& path) {
  static const std::map<std::string, std::string_view> kFiles{
#include "pages.inc"
  };
  static const std::map<std::string, std::string> kTypes{{".html", "text/html"},
                                                         {".js", "text/javascript"},
                                                         {".css", "text/css"},
                                                         {".svg", "image/svg+xml"}};
  const auto file = kFiles.find("client/web" + (path == "/" ? "/index.html" : path));
  if (file == kFiles.end()) Fail(ErrorCode::kNotFound, "there is no such page; the viewer is at /");
  return {200, kTypes.at(FileType(file->first)) + "; charset=utf-8", std::string(file->second)};
}

Response Answer(const Json& json) {
  return {200, "application/json", json.dump(-1, ' ', false, Json::error_handler_t::replace)};
}

template <typename Message>
Message Parsed(std::string_view text) {
  Message message;
  wire::ReadJson(text, message);
  return message;
}

Json ListSessions(const Backend& backend) {
  Json sessions = Json::array();
  for (const auto& [id, title] : backend.sessions.List())
    sessions.push_back({{"id", id}, {"name", title.name}, {"unattended", title.unattended}});
  return {{"sessions", sessions}, {"server", wire::ToJson(GetServerInfo(backend))}};
}

Response Call(const Backend& backend, const std::string& name, const std::string& body,
              const Wanted& wanted) try {
  if (name == "sessions") return Answer(ListSessions(backend));
  if (name == "open")
    return Answer(wire::ToJson(OpenSession(backend, Parsed<v1::OpenSessionRequest>(body), wanted)));
  if (name == "update")
    return Answer(wire::ToJson(Update(backend, Parsed<v1::UpdateRequest>(body))));
  if (name == "track")
    return Answer(
        wire::ToJson(SetTrackedCamera(backend, Parsed<v1::SetTrackedCameraRequest>(body))));
  const Json request = ParseJson(body);
  const auto session = backend.sessions.Pin(request.at("session"));
  if (name == "describe") return Answer(Describe(*session, request.value("object", "")));
  if (name == "scene") return {200, "application/json", SceneFile(*session)};
  const Look look{backend, *session, Parsed<v1::WatchRequest>(request.at("look").dump()), wanted};
  if (name == "pick") return Answer(Pick(look, request.at("x"), request.at("y")));
  if (name == "picture") return {200, "image/png", Picture(look)};
  Fail(ErrorCode::kNotFound, "there is no call {}", Quoted(name));
} catch (const Json::exception& error) {
  Reject("the request is not as the viewer sends it: {}", error.what());
}

}  // namespace

Response Serve(const Backend& backend, Exchange& exchange) {
  const std::string_view prefix = "/api/";
  const bool api = exchange.path.starts_with(prefix);
  const std::string name = api ? exchange.path.substr(prefix.size()) : "";
  if (name == "watch" || name == "follow") {
    exchange.Upgrade();
    (name == "watch" ? Watch : Follow)(backend, exchange);
    return {};
  }
  if (api ? exchange.method != "POST" : exchange.method != "GET" && exchange.method != "HEAD")
    return {.status = 405, .body = api ? "use POST\n" : "use GET\n"};
  if (!api) return Page(exchange.path);
  if (name == "upload") {
    Upload upload(backend.assets.blobs(), std::nullopt);
    exchange.ReadBody(limits::upload_bytes, [&](std::string_view piece) { upload.Append(piece); });
    return Answer({{"digest", upload.Commit()}});
  }
  std::string body;
  exchange.ReadBody(limits::message_bytes, [&](std::string_view piece) { body += piece; });
  return Call(backend, name, body, [&] { return exchange.open(); });
}

}  // namespace farlight::viewer
