# What every target of ours shares. Includes are written from the repository's root.
add_library(farlight_options INTERFACE)
target_include_directories(farlight_options INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<INSTALL_INTERFACE:include/farlight>)
target_compile_features(farlight_options INTERFACE cxx_std_20)

function(farlight_configure target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wshadow -Wno-missing-field-initializers -fno-math-errno)
  target_compile_definitions(${target} PRIVATE FARLIGHT_VERSION="${PROJECT_VERSION}")
endfunction()

# farlight_library(<name> <folder> [PUBLIC <libraries>] [PRIVATE <libraries>])
# Makes the static library farlight_<name> from the .cc files of a folder.
function(farlight_library name folder)
  cmake_parse_arguments(ARG "" "" "PUBLIC;PRIVATE" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cc)
  add_library(farlight_${name} STATIC ${sources})
  target_link_libraries(farlight_${name} PUBLIC farlight_options ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
  farlight_configure(farlight_${name})
endfunction()

# farlight_generate(<target> <script> <output> <globs>)
# Runs cmake/<script> with ROOT, FILES and OUTPUT whenever a file that matches a glob changes.
function(farlight_generate target script output)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set(output ${PROJECT_BINARY_DIR}/generated/${output})
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${files}" -DOUTPUT=${output}
            -P ${PROJECT_SOURCE_DIR}/cmake/${script}
    DEPENDS ${files} ${PROJECT_SOURCE_DIR}/cmake/${script}
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
  target_include_directories(${target} SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/generated)
endfunction()
