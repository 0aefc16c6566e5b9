#pragma once

#include <deque>
#include <vector>

#include "client/cpp/connection.h"

namespace farlight::client {

/// A session and its Step stream. It notes each edit that was made, so that if the server goes it
/// can rebuild the session on the next one, and ask again for what was not answered.
class SessionLink {
 public:
  SessionLink(std::shared_ptr<Connection> connection, v1::OpenSessionRequest request,
              const std::filesystem::path& folder);
  SessionLink(const SessionLink&) = delete;
  SessionLink& operator=(const SessionLink&) = delete;
  ~SessionLink();

  const std::shared_ptr<Connection>& connection() const { return connection_; }
  const v1::OpenSessionResponse& opened() const { return opened_; }
  const Files& scene_files() const { return request_.scene().files(); }
  size_t in_flight() const { return unanswered_.size(); }

  /// Its paths are relative to `folder`.
  void Send(v1::StepRequest step, std::filesystem::path folder);
  v1::Rendering Receive();

  /// Returns `call()`, which is repeated if the session had to be rebuilt.
  template <typename Call>
  auto Retrying(const Call& call) {
    for (int tries = 0;; ++tries) {
      try {
        return call();
      } catch (const Error& error) {
        if (tries == kTries || !Recovers(error)) throw;
        Rebuild();
      }
    }
  }

  /// For an edit that was made by other means.
  void Note(v1::StepRequest step, const std::filesystem::path& folder);

 private:
  // A step that ends each server that it meets must not go on for ever.
  static constexpr int kTries = 3;

  struct Sent {
    v1::StepRequest step;
    std::filesystem::path folder;
  };

  bool Recovers(const Error& error) const;
  void Open();
  void Rebuild();
  void Close();
  v1::Rendering Exchange(Sent& sent);

  std::shared_ptr<Connection> connection_;
  v1::OpenSessionRequest request_;
  std::filesystem::path folder_;
  v1::OpenSessionResponse opened_;
  std::unique_ptr<RenderingStream<v1::StepRequest>> stream_;
  std::deque<Sent> unanswered_;
  std::vector<Sent> made_;  // A run of edits that only move things is one entry.
};

}  // namespace farlight::client
