# Writes the definition of EmbeddedShaders.
set(entries "")
foreach(file ${FILES})
  file(RELATIVE_PATH name ${ROOT} ${file})
  file(READ ${file} text)
  string(APPEND entries "{\"${name}\", R\"shader(${text})shader\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"renderer/raster/shader_sources.h\"
const farlight::gl::ShaderSources& farlight::raster::EmbeddedShaders() {
  static const gl::ShaderSources kSources{\n${entries}};
  return kSources;
}\n")
