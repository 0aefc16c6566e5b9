#pragma once

#include "renderer/gl/programs.h"

namespace farlight::raster {

/// The files of shaders/ and ../shading/, embedded by the build.
const gl::ShaderSources& EmbeddedShaders();

}  // namespace farlight::raster
