#pragma once

#include <memory>

#include "farlight/v1/scene.pb.h"
#include "renderer/scene/model.h"

namespace farlight::wire {

/// Makes an object's shape or array mesh. Errors start with the field's name.
/// @pre It has one.
std::shared_ptr<const Model> ReadGeometry(const v1::Object& object);

/// @pre The model has `arrays`.
std::shared_ptr<const Model> ReadVertices(const v1::Vertices& message, const Model& model);

}  // namespace farlight::wire
