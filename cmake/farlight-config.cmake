# For find_package(farlight), which gives the target farlight::client.
include(CMakeFindDependencyMacro)
foreach(package fmt nlohmann_json OpenSSL Protobuf PkgConfig TBB Threads)
  find_dependency(${package})
endforeach()
find_dependency(gRPC CONFIG)
pkg_check_modules(libxxhash REQUIRED IMPORTED_TARGET libxxhash)
include(${CMAKE_CURRENT_LIST_DIR}/farlight-targets.cmake)
