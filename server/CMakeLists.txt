farlight_library(assets assets PUBLIC farlight_import PRIVATE spdlog::spdlog)
farlight_library(session session PUBLIC farlight_scene farlight_codec PRIVATE spdlog::spdlog)
farlight_library(schedule schedule PUBLIC farlight_session farlight_trace PRIVATE spdlog::spdlog)
farlight_library(wire wire PUBLIC farlight_proto farlight_assets farlight_schedule)
farlight_library(service service PUBLIC farlight_wire PRIVATE OpenSSL::Crypto spdlog::spdlog TBB::tbb)
farlight_library(net net PUBLIC farlight_core PRIVATE OpenSSL::SSL)
farlight_library(grpc grpc
  PUBLIC farlight_net farlight_service
  PRIVATE farlight_health_proto gRPC::grpc++_reflection spdlog::spdlog)
farlight_library(http http PUBLIC farlight_net farlight_service PRIVATE Boost::headers spdlog::spdlog)
farlight_library(viewer viewer PUBLIC farlight_http)
farlight_generate(farlight_viewer embed_files.cmake pages.inc
  ${PROJECT_SOURCE_DIR}/client/web/*.html ${PROJECT_SOURCE_DIR}/client/web/*.css ${PROJECT_SOURCE_DIR}/client/web/*.svg ${PROJECT_SOURCE_DIR}/client/web/js/*.js)
farlight_library(drake drake PUBLIC farlight_http)
farlight_library(server .
  PRIVATE farlight_drake farlight_grpc farlight_viewer farlight_raster spdlog::spdlog TBB::tbb)
