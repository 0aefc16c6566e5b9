// The plain calls that both front ends offer. Each throws Error.
#pragma once

#include <functional>

#include "farlight/v1/service.pb.h"
#include "server/service/backend.h"

namespace farlight {

/// False once the caller has gone.
using Wanted = std::function<bool()>;

v1::ServerInfo GetServerInfo(const Backend& backend);
v1::OpenSessionResponse OpenSession(const Backend& backend, const v1::OpenSessionRequest& request,
                                    const Wanted& wanted);
v1::UpdateResponse Update(const Backend& backend, const v1::UpdateRequest& request);

v1::TrackedCamera GetTrackedCamera(const Backend& backend,
                                   const v1::GetTrackedCameraRequest& request);
v1::TrackedCamera SetTrackedCamera(const Backend& backend,
                                   const v1::SetTrackedCameraRequest& request);
/// Returns when the session ends or the caller goes.
void FollowTrackedCamera(const Backend& backend, const v1::GetTrackedCameraRequest& request,
                         const Wanted& wanted,
                         const std::function<void(const v1::TrackedCamera&)>& send);

}  // namespace farlight
