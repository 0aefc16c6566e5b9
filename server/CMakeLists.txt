farlight_library(assets assets PUBLIC farlight_import PRIVATE spdlog::spdlog)
farlight_library(session session PUBLIC farlight_scene farlight_codec PRIVATE spdlog::spdlog)
farlight_library(schedule schedule PUBLIC farlight_session farlight_trace)
farlight_library(wire wire PUBLIC farlight_proto farlight_assets farlight_schedule)
farlight_library(grpc grpc
  PUBLIC farlight_wire
  PRIVATE farlight_health_proto gRPC::grpc++_reflection spdlog::spdlog TBB::tbb)
farlight_library(http http PRIVATE farlight_core Boost::headers)
farlight_library(server . PRIVATE farlight_grpc farlight_http farlight_raster spdlog::spdlog TBB::tbb)
