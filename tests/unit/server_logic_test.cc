#include "renderer/core/files.h"
#include "renderer/core/machine.h"
#include "renderer/core/text.h"
#include "server/assets/blob_store.h"
#include "server/schedule/fair_queue.h"
#include "server/session/session_table.h"
#include "tests/support/studio.h"

namespace farlight::test {
namespace {

using namespace std::chrono_literals;

TEST(SessionTable, ALeaseRunsFromTheLastUseAndNeverWhilePinned) {
  std::atomic<int> seconds = 0;
  SessionTable table(
      2, [&] { return std::chrono::steady_clock::time_point(std::chrono::seconds(seconds)); });
  const std::string idle = table.Add(std::make_shared<Session>(), 10s);
  const std::string used = table.Add(std::make_shared<Session>(), 10s);
  EXPECT_THAT(ErrorOf([&] { table.CheckRoom(); }),
              HasSubstr("2 sessions are open, which is the limit (--max-sessions)"));
  seconds = 9;
  table.Renew(used);
  seconds = 15;
  EXPECT_THAT(ErrorOf([&] { table.Pin(idle); }), HasSubstr("there is no session '" + idle));
  auto pin = table.Pin(used);
  seconds = 100;
  table.Sweep();
  pin.reset();
  seconds = 109;
  table.Sweep();
  EXPECT_EQ(table.size(), 1);
  seconds = 111;
  table.Sweep();
  EXPECT_EQ(table.size(), 0);
}

TEST(LiveView, SendsTwoFramesAheadAndThenOnlyTheNewest) {
  LiveView live;
  live.EndInput();  // So that Next returns at once when nothing is due.
  const auto next = [&] { return live.Next().value_or(LiveView::Turn()).sequence; };
  EXPECT_EQ(next(), 0);
  for (uint64_t sequence = 1; sequence <= 5; ++sequence) {
    live.SetView({{}, sequence});
    EXPECT_EQ(next(), sequence <= 2 ? sequence : 0);
  }
  live.Acknowledge(1000);  // More than was sent buys no credit.
  EXPECT_EQ(next(), 5);
  EXPECT_EQ(next(), 0);
  live.SceneChanged(1);
  EXPECT_EQ(next(), 5);
  live.SceneChanged(2);
  EXPECT_EQ(next(), 0);
}

TEST(FairQueue, LanesTakeTurnsInTheirOwnOrder) {
  FairQueue<int> queue;
  for (const int item : {11, 12, 13, 21, 31, 32}) queue.Push(item / 10, item);
  std::vector<int> order;
  while (!queue.empty()) order.push_back(queue.Pop());
  EXPECT_THAT(order, ElementsAre(11, 21, 31, 12, 32, 13));
}

TEST(BlobStore, KeepsOnlyBytesThatMatchTheirDigest) {
  // FIPS 180-2, appendix B.1.
  const std::string abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
  DiskCache disk(".");
  const BlobStore store("blobs", disk);
  const auto upload = [&](std::string_view bytes) {
    Upload file(store, abc);
    file.Append(bytes);
    file.Commit();
  };
  EXPECT_THAT(ErrorOf([&] { upload("abd"); }), HasSubstr("not " + abc));
  EXPECT_TRUE(std::filesystem::is_empty("blobs"));
  upload("abc");
  EXPECT_EQ(ReadFile(store.PathOf(abc)), "abc");
  EXPECT_THAT(ErrorOf([&] { store.PathOf("../" + abc.substr(3)); }), HasSubstr("is not a digest"));
}

TEST(Text, UsersTextCannotBreakALineOrBeInvalid) {
  EXPECT_EQ(Printable("é€😀\n\x1b[2J\xe9\xed\xa0\x80"), "é€😀\\x0a\\x1b[2J\\xe9\\xed\\xa0\\x80");
  EXPECT_EQ(Printable("éééé", 3), "éé...");
}

TEST(Machine, TheCpuBudgetFollowsTheQuota) {
  WriteFile("cpu.max", "50000 100000\n");
  EXPECT_EQ(CpuBudget("cpu.max"), 1);
  WriteFile("cpu.max", "max 100000\n");
  EXPECT_EQ(CpuBudget("cpu.max"), CpuBudget("absent"));
}

}  // namespace
}  // namespace farlight::test
