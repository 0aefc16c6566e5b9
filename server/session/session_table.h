#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "server/session/session.h"

namespace farlight {

/// The open sessions, by unguessable id. One expires when its lease passes with no pin on it.
/// Thread-safe.
class SessionTable {
 public:
  using Seconds = std::chrono::duration<double>;
  using Clock = std::function<std::chrono::steady_clock::time_point()>;

  explicit SessionTable(size_t capacity, Clock clock = std::chrono::steady_clock::now);

  /// Throws Error if the table is full, so that a request can be refused before any work.
  void CheckRoom();
  /// Returns the id.
  std::string Add(std::shared_ptr<Session> session, Seconds lease);

  /// The lease starts again when the returned pointer is dropped. This and the next two throw
  /// Error if the id is unknown.
  std::shared_ptr<Session> Pin(const std::string& id);
  Seconds Renew(const std::string& id);
  void Close(const std::string& id);

  /// Ends the sessions that have expired. A thread does this every second.
  void Sweep();

  /// By id.
  std::map<std::string, Session::Title> List();
  size_t size();
  size_t capacity() const { return capacity_; }

 private:
  struct Entry {
    std::shared_ptr<Session> session;
    Seconds lease;
    std::chrono::steady_clock::time_point renewed;
    int pins = 0;
  };

  bool Expired(const Entry& entry) const;
  Entry& Find(const std::string& id);
  void CheckRoomLocked() const;

  size_t capacity_;
  Clock clock_;
  std::mutex mutex_;
  std::map<std::string, Entry> entries_;
  std::jthread sweeper_;
};

}  // namespace farlight
