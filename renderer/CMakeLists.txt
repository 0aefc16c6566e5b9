find_program(GLAD glad REQUIRED)
set(glad_folder ${CMAKE_CURRENT_BINARY_DIR}/glad)
add_custom_command(OUTPUT ${glad_folder}/src/gl.c ${glad_folder}/include/glad/gl.h
  COMMAND ${GLAD} --quiet --reproducible --api gl:core=4.5 --extensions= --out-path ${glad_folder} c
  VERBATIM)
add_library(farlight_glad STATIC ${glad_folder}/src/gl.c)
target_include_directories(farlight_glad SYSTEM PUBLIC ${glad_folder}/include)

farlight_library(core core
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
  PRIVATE OpenSSL::Crypto PkgConfig::libxxhash TBB::tbb)
farlight_library(shading shading PUBLIC glm::glm)
farlight_library(scene scene PUBLIC farlight_core farlight_shading Eigen3::Eigen)
find_library(TIFFXX tiffxx REQUIRED)
farlight_library(codec codec
  PUBLIC farlight_core
  PRIVATE farlight_shading OpenEXR::OpenEXR PkgConfig::libisal PkgConfig::libturbojpeg TIFF::TIFF ${TIFFXX})
farlight_library(import import
  PUBLIC farlight_scene
  PRIVATE meshoptimizer::meshoptimizer OpenSSL::Crypto PkgConfig::libturbojpeg
          PkgConfig::spng TBB::tbb TinyGLTF::TinyGLTF yaml-cpp)
farlight_library(gl gl PUBLIC farlight_core farlight_glad PRIVATE spdlog::spdlog ${CMAKE_DL_LIBS})
farlight_library(raster raster PUBLIC farlight_scene farlight_gl)
farlight_library(rays rays PUBLIC farlight_scene PRIVATE embree TBB::tbb)
farlight_library(sensor sensor PUBLIC farlight_rays)

farlight_generate(farlight_import digest_sources.cmake renderer/import/source_digest.h
  import/* scene/m*.h scene/tex*.h shading/*.h)
farlight_generate(farlight_raster embed_shaders.cmake shader_sources.cc raster/shaders/* shading/*.h)
