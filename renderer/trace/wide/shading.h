// renderer/shading/, compiled with wide numbers. A file that includes this one must not also
// include those for plain floats.
#pragma once

#include "renderer/trace/wide/geometry.h"

#pragma push_macro("SHADING_BEGIN")
#undef SHADING_BEGIN
#define SHADING_BEGIN namespace FARLIGHT_WIDE {
#define float Float  // NOLINT(clang-diagnostic-keyword-macro)
#include "renderer/shading/brdf.h"
#include "renderer/shading/directions.h"
#include "renderer/shading/layers.h"
#include "renderer/shading/lights.h"
#undef float
#pragma pop_macro("SHADING_BEGIN")
