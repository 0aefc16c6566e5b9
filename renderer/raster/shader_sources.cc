#include "renderer/raster/shader_sources.h"

namespace farlight::raster {

const gl::ShaderSources& EmbeddedShaders() {
  static const gl::ShaderSources kSources{
#include "shaders.inc"
  };
  return kSources;
}

}  // namespace farlight::raster
