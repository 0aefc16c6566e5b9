// What the fields of Drake's form ask for. Each function throws Error.
#pragma once

#include "renderer/core/output.h"
#include "renderer/scene/camera.h"
#include "server/drake/form.h"

namespace farlight::drake {

std::string_view Field(const Form& form, std::string_view name);
Output ReadOutput(const Form& form);
Camera ReadCamera(const Form& form, Output output);

}  // namespace farlight::drake
