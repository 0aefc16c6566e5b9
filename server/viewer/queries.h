// What the viewer asks of a session. None of it changes the session.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "server/service/calls.h"

namespace farlight::viewer {

/// The scene's lights, cameras, environment and settings, one object, and a ball about the rest.
nlohmann::json Describe(Session& session, const std::string& object);

/// A scene file that carries its assets.
std::string SceneFile(Session& session);

struct Look {
  const Backend& backend;
  Session& session;
  v1::WatchRequest request;  ///< Only its view and its solo count.
  Wanted wanted;
};

/// What lies at a place in the view, from 0 to 1 each way.
nlohmann::json Pick(const Look& look, double x, double y);

/// The view's first output as a PNG.
std::string Picture(const Look& look);

}  // namespace farlight::viewer
