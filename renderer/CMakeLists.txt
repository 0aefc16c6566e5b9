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

# The tracer's kernel, once for each instruction set.
target_sources(farlight_trace PRIVATE trace/wide/wavefront.cc)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  target_compile_definitions(farlight_trace PRIVATE FARLIGHT_X86_KERNELS)
  set(levels v3 v4)
  set(widths 256 512)
  foreach(level bits IN ZIP_LISTS levels widths)
    add_library(farlight_kernel_${level} OBJECT trace/wide/wavefront.cc)
    target_link_libraries(farlight_kernel_${level} PRIVATE farlight_sensor)
    farlight_configure(farlight_kernel_${level})
    # With weak symbols, the linker could give other files this one's copy of an inline function,
    # which older processors cannot run. clang-tidy does not know the flag, and the
    # first copy gives the warnings.
    target_compile_options(farlight_kernel_${level} PRIVATE -march=x86-64-${level} -fno-weak -w)
    # A record that is copied in narrower pieces stalls the load that follows.
    target_compile_options(farlight_kernel_${level} PRIVATE
      -O3 -mprefer-vector-width=${bits} -mmove-max=${bits} -mstore-max=${bits})
    # Or Eigen would lay out the scene's types otherwise than it does everywhere else.
    target_compile_definitions(farlight_kernel_${level} PRIVATE
      EIGEN_DONT_VECTORIZE EIGEN_MAX_ALIGN_BYTES=16 EIGEN_MAX_STATIC_ALIGN_BYTES=16)
    set_target_properties(farlight_kernel_${level} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    target_sources(farlight_trace PRIVATE $<TARGET_OBJECTS:farlight_kernel_${level}>)
  endforeach()
endif()

# Optional, and loaded at run time. `./dev denoiser` puts it in the build folder.
find_path(OIDN_INCLUDE_DIR OpenImageDenoise/oidn.h HINTS ${PROJECT_BINARY_DIR}/denoiser/include)
find_library(OIDN_LIBRARY libOpenImageDenoise.so.2 HINTS ${PROJECT_BINARY_DIR}/denoiser/lib)
if(OIDN_INCLUDE_DIR AND OIDN_LIBRARY)
  target_include_directories(farlight_trace SYSTEM PRIVATE ${OIDN_INCLUDE_DIR})
  set_property(SOURCE trace/denoiser.cc PROPERTY COMPILE_DEFINITIONS FARLIGHT_OIDN_LIBRARY="${OIDN_LIBRARY}")
endif()

farlight_generate(farlight_import digest_sources.cmake renderer/import/source_digest.h
  import/* scene/*.h scene/deform.cc shading/*.h)
farlight_generate(farlight_raster embed_files.cmake shaders.inc raster/shaders/* shading/*.h)
