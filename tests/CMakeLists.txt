find_package(GTest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS */*.cc)
add_executable(farlight_tests ${sources})
target_link_libraries(farlight_tests PRIVATE
  farlight_drake farlight_farm farlight_raster farlight_server farlight_shading farlight_trace farlight_wire
  GTest::gmock PkgConfig::spng spdlog::spdlog)
target_compile_options(farlight_tests PRIVATE -O1)
farlight_configure(farlight_tests)
add_test(NAME farlight_tests COMMAND farlight_tests)

if(FARLIGHT_SANITIZE MATCHES address)
  foreach(parsers core drake farm wire)
    target_compile_options(farlight_${parsers} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
  # The other importers do heavy arithmetic, which tracing makes far too slow.
  set(import ${PROJECT_SOURCE_DIR}/renderer/import)
  file(GLOB parsers ${import}/gltf*.cc ${import}/calibration.cc ${import}/photometry.cc)
  set_property(SOURCE ${parsers} TARGET_DIRECTORY farlight_import PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
  target_compile_options(farlight_import PRIVATE -O2)
  add_executable(farlight_fuzz fuzz/parsers.cc)
  target_link_libraries(farlight_fuzz PRIVATE farlight_drake farlight_farm spdlog::spdlog)
  target_link_options(farlight_fuzz PRIVATE -fsanitize=fuzzer)
endif()
