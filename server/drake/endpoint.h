#pragma once

#include "server/drake/posted_scene.h"
#include "server/http/exchange.h"

namespace farlight::drake {

/// What is set about the things that Drake sends.
struct Preset {
  std::shared_ptr<const Snapshot> snapshot;
  Settings settings;
  std::string camera;  ///< The first, if any. What hangs on it follows Drake's.
};

/// Answers Drake's RenderEngineGltfClient, as docs/drake.md says. Thread-safe.
class Endpoint {
 public:
  void AddPreset(const std::string& name, Session& session);

  http::Response Serve(const Backend& backend, http::Exchange& exchange);

 private:
  Preset PresetAt(const std::string& path);

  SceneReader reader_;
  std::mutex mutex_;
  std::map<std::string, Preset> presets_{{"default", {Scene().TakeSnapshot()}}};
};

}  // namespace farlight::drake
