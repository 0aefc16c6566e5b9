set(completion ${CMAKE_CURRENT_BINARY_DIR}/farlight)
add_custom_command(OUTPUT ${completion} COMMAND farlight completion > ${completion} DEPENDS farlight)
add_custom_target(farlight_package_files DEPENDS ${completion})
install(FILES ${completion} DESTINATION share/bash-completion/completions OPTIONAL)
install(FILES systemd/farlight.service DESTINATION lib/systemd/system)
install(FILES ../LICENSE DESTINATION share/doc/farlight RENAME copyright)
install(DIRECTORY ../docs/ DESTINATION share/doc/farlight)
install(DIRECTORY compose haproxy kubernetes slurm DESTINATION share/doc/farlight/deploy USE_SOURCE_PERMISSIONS)

# Debian's own C++ library is older than the compiler's.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.so.6
                OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
set(private ${CMAKE_CURRENT_BINARY_DIR}/runtime)
add_custom_command(TARGET farlight_package_files POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E make_directory ${private}
  COMMAND ${CMAKE_STRIP} --strip-unneeded -o ${private}/libstdc++.so.6 ${runtime})
install(FILES ${private}/libstdc++.so.6 DESTINATION lib/farlight OPTIONAL)
set_target_properties(farlight PROPERTIES INSTALL_RPATH $ORIGIN/../lib/farlight)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Farlight developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Headless render service")
set(CPACK_PACKAGE_DESCRIPTION "It takes poses over gRPC, and returns colour, depth and labels.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1, libegl-mesa0, libgl1-mesa-dri, libopengl0, passwd")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/systemd/postinst)
# All but the first are for programs that link the C++ client.
set(suggested ffmpeg libfmt-dev libgrpc++-dev libprotobuf-dev libssl-dev libtbb-dev libxxhash-dev
              nlohmann-json3-dev pkg-config protobuf-compiler-grpc)
list(JOIN suggested ", " CPACK_DEBIAN_PACKAGE_SUGGESTS)
include(CPack)
