// What the client's classes share. It brings in gRPC, so only their .cc files include it.
#pragma once

#include <grpcpp/grpcpp.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "client/cpp/client.h"
#include "farlight/v1/service.grpc.pb.h"
#include "renderer/core/error.h"

namespace farlight::client {

using Files = google::protobuf::Map<std::string, v1::File>;

class Connection {
 public:
  using Stub = v1::RenderService::Stub;

  Connection(const std::shared_ptr<grpc::Channel>& channel, std::string address,
             ConnectOptions options)
      : stub_(channel), address_(std::move(address)), options_(std::move(options)) {}

  Stub& stub() { return stub_; }
  const ConnectOptions& options() const { return options_; }

  /// Every call's context goes through this.
  grpc::ClientContext* Signed(grpc::ClientContext& context) const {
    if (!options_.token.empty()) context.AddMetadata("authorization", "Bearer " + options_.token);
    if (!node_.empty()) context.AddMetadata("farlight-node", node_);
    return &context;
  }

  /// Returns a copy that keeps to one server, if a load balancer stands before several.
  std::shared_ptr<Connection> Pinned() const;
  /// Lets the balancer choose again.
  void Repin();

  /// Throws Error unless the status is OK.
  void Check(const grpc::Status& status) const;

  template <typename Request, typename Response>
  Response Call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
                const Request& request) {
    grpc::ClientContext context;
    Response response;
    Check((stub_.*method)(Signed(context), request, &response));
    return response;
  }

  /// Repeats `call`, which must send `files`, until its response needs no more of them.
  template <typename Call>
  auto WithFiles(Files& files, const std::filesystem::path& folder, const Call& call) {
    for (;;) {
      auto response = call();
      if (!response.has_needs()) return response;
      Supply(response.needs(), folder, files);
    }
  }

 private:
  void Supply(const v1::FileNeeds& needs, const std::filesystem::path& folder, Files& files);
  void Upload(const std::string& digest, std::string_view bytes);

  Stub stub_;
  std::string address_;
  ConnectOptions options_;
  std::string node_;
};

/// Reads one rendering and joins its chunks. Returns nothing if the stream has ended.
std::optional<v1::Rendering> ReadRendering(grpc::internal::ReaderInterface<v1::Rendering>& reader);

/// Returns the rendering, or throws the error that it holds.
v1::Rendering Checked(v1::Rendering rendering);

/// A Step or Watch call, which is cancelled when this is destroyed.
template <typename Request>
class RenderingStream {
 public:
  template <typename Method>
  RenderingStream(std::shared_ptr<Connection> connection, Method method)
      : connection_(std::move(connection)),
        stream_((connection_->stub().*method)(connection_->Signed(context_))) {}
  RenderingStream(const RenderingStream&) = delete;
  RenderingStream& operator=(const RenderingStream&) = delete;
  ~RenderingStream() { context_.TryCancel(); }

  /// A failure shows in the next Read.
  void Write(const Request& request) { stream_->Write(request); }

  /// Throws Error once the stream has ended.
  v1::Rendering Read() {
    if (!status_) {
      if (auto rendering = ReadRendering(*stream_)) return std::move(*rendering);
      status_ = stream_->Finish();
    }
    // A step's own faults are answers, so this is a proxy that has lost the server.
    if (status_->error_code() != grpc::INTERNAL) connection_->Check(*status_);
    Fail(ErrorCode::kUnavailable, "the server ended the stream");
  }

 private:
  std::shared_ptr<Connection> connection_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientReaderWriter<Request, v1::Rendering>> stream_;
  std::optional<grpc::Status> status_;
};

/// Offers a scene file that the user named, whatever its name ends in.
v1::SceneSource OfferSceneFile(const std::filesystem::path& path);

}  // namespace farlight::client
