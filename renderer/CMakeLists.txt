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
  PRIVATE meshoptimizer::meshoptimizer OpenEXR::OpenEXR OpenSSL::Crypto PkgConfig::libturbojpeg
          PkgConfig::libwebp PkgConfig::spng PkgConfig::stb TBB::tbb TinyGLTF::TinyGLTF yaml-cpp
          # Last, as Draco exports other versions of tinygltf and stb_image.
          assimp::assimp draco::draco)
farlight_library(gl gl PUBLIC farlight_core farlight_glad PRIVATE spdlog::spdlog ${CMAKE_DL_LIBS})
farlight_library(raster raster PUBLIC farlight_scene farlight_gl)
farlight_library(rays rays PUBLIC farlight_scene PRIVATE embree TBB::tbb)
farlight_library(composite composite PUBLIC farlight_scene PRIVATE farlight_import)
farlight_library(sensor sensor PUBLIC farlight_composite farlight_rays)
farlight_library(trace trace PUBLIC farlight_sensor PRIVATE TBB::tbb ${CMAKE_DL_LIBS})

farlight_wide(raster raster/pixel/kernel.cc farlight_core farlight_shading)
# The compiler would fuse other products for each width, and a farm's frames would then differ.
set_source_files_properties(raster/pixel/kernel.cc PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
farlight_wide(trace trace/wide/wavefront.cc farlight_sensor)
# It too reads the shading headers with wide types.
set_source_files_properties(trace/glass_albedo.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Optional, and loaded at run time. `./dev denoiser` puts it in the build folder.
find_path(OIDN_INCLUDE_DIR OpenImageDenoise/oidn.h HINTS ${PROJECT_BINARY_DIR}/denoiser/include)
find_library(OIDN_LIBRARY libOpenImageDenoise.so.2 HINTS ${PROJECT_BINARY_DIR}/denoiser/lib)
if(OIDN_INCLUDE_DIR AND OIDN_LIBRARY)
  target_include_directories(farlight_trace SYSTEM PRIVATE ${OIDN_INCLUDE_DIR})
  set_property(SOURCE trace/denoiser.cc PROPERTY COMPILE_DEFINITIONS FARLIGHT_OIDN_LIBRARY="${OIDN_LIBRARY}")
endif()

farlight_generate(farlight_import digest_sources.cmake renderer/import/source_digest.h
  import/* scene/*.h scene/deform.cc shading/*.h)
farlight_generate(farlight_raster embed_files.cmake shaders.inc raster/shaders/* raster/pixel/*.glsl shading/*.h)
