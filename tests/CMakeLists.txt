find_package(GTest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS */*.cc)
add_executable(farlight_tests ${sources})
target_link_libraries(farlight_tests PRIVATE
  farlight_drake farlight_farm farlight_raster farlight_server farlight_shading farlight_trace farlight_wire
  GTest::gmock PkgConfig::spng spdlog::spdlog)
target_compile_options(farlight_tests PRIVATE -O1)
farlight_configure(farlight_tests)
# It reads the shading headers with wide types.
set_source_files_properties(unit/sampling_test.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_test(NAME farlight_tests COMMAND farlight_tests)

# The manual's C++, as a program that takes the server's address and prints the picture.
set(manual ${PROJECT_SOURCE_DIR}/docs/clients.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manual})
file(READ ${manual} page)
string(REGEX MATCH "```cpp\n(#include[^\n]*)([^`]*)```" block "${page}")
set(include "${CMAKE_MATCH_1}")
string(REPLACE [["127.0.0.1:50051"]] "argv[1]" body "${CMAKE_MATCH_2}")
file(CONFIGURE OUTPUT manual_snippet.cc CONTENT
  "#include <iostream>\n@include@\nint main(int, char** argv) {@body@std::cout << png;\n}\n")
add_executable(manual_snippet ${CMAKE_CURRENT_BINARY_DIR}/manual_snippet.cc)
target_link_libraries(manual_snippet PRIVATE farlight::client)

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
