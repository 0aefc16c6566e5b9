set(protos farlight/v1/job farlight/v1/scene farlight/v1/service)
list(TRANSFORM protos APPEND .proto OUTPUT_VARIABLE inputs)
list(TRANSFORM protos APPEND .pb.cc OUTPUT_VARIABLE messages)
list(TRANSFORM protos APPEND .pb.h OUTPUT_VARIABLE headers)
set(service farlight/v1/service.grpc.pb.cc)

add_custom_command(OUTPUT ${messages} ${headers} ${service} farlight/v1/service.grpc.pb.h
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=. --grpc_out=.
          --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> ${inputs}
  DEPENDS ${inputs}
  VERBATIM)

add_library(farlight_proto STATIC ${messages} ${service})
target_include_directories(farlight_proto SYSTEM PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>)
target_link_libraries(farlight_proto PUBLIC protobuf::libprotobuf gRPC::grpc++)
# Abseil includes <ciso646>, which draws a warning.
target_compile_options(farlight_proto PUBLIC $<$<CXX_COMPILER_ID:GNU>:-Wno-cpp>)
list(TRANSFORM headers PREPEND ${CMAKE_CURRENT_BINARY_DIR}/)
install(FILES ${headers} DESTINATION include/farlight/farlight/v1)
install(DIRECTORY farlight DESTINATION share/farlight/proto)

add_custom_command(OUTPUT grpc/health/v1/health.pb.cc grpc/health/v1/health.pb.h
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=. grpc/health/v1/health.proto
  DEPENDS grpc/health/v1/health.proto
  VERBATIM)
add_library(farlight_health_proto STATIC grpc/health/v1/health.pb.cc)
target_include_directories(farlight_health_proto SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(farlight_health_proto PUBLIC protobuf::libprotobuf)
