# What every target of ours shares. Includes are written from the repository's root.
add_library(farlight_options INTERFACE)
target_include_directories(farlight_options INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<INSTALL_INTERFACE:include/farlight>)
target_compile_features(farlight_options INTERFACE cxx_std_23)

# Files are compiled and linted in batches, as most of the time goes to the headers that they share.
# So the names that are private to a file must differ within its target.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12 CACHE STRING "Files that are compiled together")

function(farlight_configure target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON)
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

# farlight_wide(<name> <source> <libraries>)
# Adds a file to farlight_<name>, compiled once for each instruction set.
function(farlight_wide name source)
  target_sources(farlight_${name} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 OR NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    return()
  endif()
  target_compile_definitions(farlight_${name} PRIVATE FARLIGHT_X86_KERNELS)
  set(levels v3 v4)
  set(widths 256 512)
  foreach(level bits IN ZIP_LISTS levels widths)
    set(kernel farlight_${name}_${level})
    add_library(${kernel} OBJECT ${source})
    target_link_libraries(${kernel} PRIVATE ${ARGN})
    farlight_configure(${kernel})
    # The first copy gives the warnings.
    target_compile_options(${kernel} PRIVATE -march=x86-64-${level} -fno-gnu-unique -w)
    # A record that is copied in narrower pieces stalls the load that follows.
    target_compile_options(${kernel} PRIVATE
      -O3 -mprefer-vector-width=${bits} -mmove-max=${bits})
    # Or Eigen would lay out the scene's types otherwise than it does everywhere else.
    target_compile_definitions(${kernel} PRIVATE
      EIGEN_DONT_VECTORIZE EIGEN_MAX_ALIGN_BYTES=16 EIGEN_MAX_STATIC_ALIGN_BYTES=16)
    set_target_properties(${kernel} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    # All but its own namespace is made local. Or the linker could give other files this one's copy
    # of an inline function, which older processors cannot run.
    add_custom_command(OUTPUT ${kernel}.o
      COMMAND ${CMAKE_OBJCOPY} --remove-section=.group --wildcard
              --keep-global-symbol=_ZN8farlight4wide* $<TARGET_OBJECTS:${kernel}> ${kernel}.o
      DEPENDS ${kernel} $<TARGET_OBJECTS:${kernel}>
      VERBATIM)
    target_sources(farlight_${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${kernel}.o)
  endforeach()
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
