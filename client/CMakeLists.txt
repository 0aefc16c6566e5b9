farlight_library(client cpp PUBLIC farlight_proto farlight_core)
add_library(farlight::client ALIAS farlight_client)

file(GLOB sources CONFIGURE_DEPENDS cli/*.cc)
add_executable(farlight ${sources})
target_link_libraries(farlight PRIVATE farlight_client farlight_server farlight_wire CLI11::CLI11 spdlog::spdlog)
set_target_properties(farlight PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
farlight_configure(farlight)
install(TARGETS farlight)
