#pragma once

#include <vector>

#include "farlight/v1/service.pb.h"
#include "server/session/shot.h"

namespace farlight::wire {

/// `place` starts each error, including those that the request's `adjust` throws later.
ViewRequest ReadView(const v1::View& view, const std::string& place);

/// A step with no views has one default view.
std::vector<ViewRequest> ReadViews(const v1::StepRequest& step);

}  // namespace farlight::wire
