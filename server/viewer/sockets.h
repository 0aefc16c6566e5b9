// The viewer's two streams. It sends requests as JSON. Each message to it is JSON and, after a zero
// byte, any JPEG.
#pragma once

#include "server/http/exchange.h"
#include "server/service/backend.h"

namespace farlight::viewer {

/// As RenderService.Watch. The first image of the first frame is sent as a picture.
void Watch(const Backend& backend, http::Exchange& socket);

/// As RenderService.FollowTrackedCamera.
void Follow(const Backend& backend, http::Exchange& socket);

}  // namespace farlight::viewer
