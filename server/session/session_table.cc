#include "server/session/session_table.h"

#include <spdlog/spdlog.h>

#include "renderer/core/digest.h"
#include "renderer/core/error.h"
#include "renderer/core/text.h"

namespace farlight {
namespace {

// An id grants access to its session, so logs hold only its start.
std::string_view Brief(std::string_view id) { return id.substr(0, 8); }

}  // namespace

SessionTable::SessionTable(size_t capacity, Clock clock)
    : capacity_(capacity), clock_(std::move(clock)), sweeper_([this](const std::stop_token& stop) {
        std::mutex idle;
        std::unique_lock lock(idle);
        std::condition_variable_any never;
        while (!never.wait_for(lock, stop, std::chrono::seconds(1),
                               [&] { return stop.stop_requested(); }))
          Sweep();
      }) {}

bool SessionTable::Expired(const Entry& entry) const {
  return entry.pins == 0 && clock_() - entry.renewed > entry.lease;
}

SessionTable::Entry& SessionTable::Find(const std::string& id) {
  const auto found = entries_.find(id);
  if (found == entries_.end() || Expired(found->second)) {
    Fail(ErrorCode::kNotFound,
         "there is no session {}: it was closed, its lease ran out, or the server restarted",
         Quoted(id));
  }
  return found->second;
}

void SessionTable::CheckRoomLocked() const {
  if (entries_.size() < capacity_) return;
  Fail(ErrorCode::kResourceExhausted, "{} sessions are open, which is the limit (--max-sessions)",
       capacity_);
}

void SessionTable::CheckRoom() {
  Sweep();
  const std::scoped_lock lock(mutex_);
  CheckRoomLocked();
}

std::string SessionTable::Add(std::shared_ptr<Session> session, Seconds lease) {
  std::string id = RandomId();
  const std::scoped_lock lock(mutex_);
  CheckRoomLocked();
  entries_.emplace(id, Entry{std::move(session), lease, clock_()});
  spdlog::info("session {} opened", Brief(id));
  return id;
}

std::shared_ptr<Session> SessionTable::Pin(const std::string& id) {
  std::unique_lock lock(mutex_);
  Entry& entry = Find(id);
  ++entry.pins;
  const std::shared_ptr<Session> session = entry.session;
  lock.unlock();
  const auto unpin = [this, id, session](Session* /*same*/) {
    const std::scoped_lock relock(mutex_);
    if (const auto found = entries_.find(id); found != entries_.end()) {
      --found->second.pins;
      found->second.renewed = clock_();
    }
  };
  return {session.get(), unpin};
}

SessionTable::Seconds SessionTable::Renew(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  Entry& entry = Find(id);
  entry.renewed = clock_();
  return entry.lease;
}

void SessionTable::Close(const std::string& id) {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<Session> session = Find(id).session;
  entries_.erase(id);
  lock.unlock();
  session->Close();
  spdlog::info("session {} closed", Brief(id));
}

void SessionTable::Sweep() {
  const std::scoped_lock lock(mutex_);
  std::erase_if(entries_, [&](const auto& entry) {
    const bool expired = Expired(entry.second);
    if (expired) spdlog::info("session {} expired", Brief(entry.first));
    return expired;
  });
}

std::map<std::string, Session::Title> SessionTable::List() {
  const std::scoped_lock lock(mutex_);
  std::map<std::string, Session::Title> titles;
  for (const auto& [id, entry] : entries_) titles[id] = entry.session->title();
  return titles;
}

size_t SessionTable::size() {
  const std::scoped_lock lock(mutex_);
  return entries_.size();
}

}  // namespace farlight
