//===- RecorderTest.cpp - The shared runtime, on real threads -------------===//

#include "LiveRecording.h"
#include "analysis/Warnings.h"

#include <atomic>
#include <csignal>
#include <dlfcn.h>
#include <sys/wait.h>
#include <thread>

using namespace jitscope;
using namespace jitscope::test;

static constexpr jitscope_function Outer{.id = 1, .name = "outer"};
static constexpr jitscope_function Inner{.id = 2, .name = "inner"};
static constexpr jitscope_function Handler{.id = 3, .name = "handler"};

static void call(const jitscope_function &Function) {
  __jitscope_exit(__jitscope_enter(&Function));
}

static void callInner(int Times) {
  jitscope_token Token = __jitscope_enter(&Outer);
  for (int I = 0; I < Times; ++I)
    call(Inner);
  __jitscope_exit(Token);
}

TEST(Recorder, EightThreadsLoseNoCallWhileBeingWatched) {
  LiveRecording Recording;
  {
    std::vector<std::jthread> Threads(8);
    for (std::jthread &T : Threads)
      T = std::jthread(callInner, 500'000);
    // The first looks may come before any thread has made a call.
    while (!getTotals(Recording.look()).contains("inner"))
      std::this_thread::yield();
    for (int I = 0; I < 20; ++I)
      EXPECT_LE(Recording.get("inner").Calls, 4'000'000U);
  }
  Profile P = Recording.look();
  EXPECT_EQ(getTotals(P)["outer"].Calls, 8U);
  EXPECT_EQ(getTotals(P)["inner"].Calls, 4'000'000U);
  EXPECT_TRUE(collectWarnings(P).empty());
}

TEST(Recorder, RecordingsOverlap) {
  callInner(5000);
  LiveRecording First;
  callInner(10);
  LiveRecording Second;
  callInner(100);
  EXPECT_EQ(First.get("inner").Calls, 110U);
  callInner(1000);
  EXPECT_EQ(Second.get("inner").Calls, 1100U);
}

TEST(Recorder, SamplerFindsASleepingCountedCall) {
  callInner(100'000);
  LiveRecording Recording;
  jitscope_token OuterToken = __jitscope_enter(&Outer);
  jitscope_token InnerToken = __jitscope_enter(&Inner);
  EXPECT_FALSE(InnerToken & JITSCOPE_TOKEN_TIMED);
  while (Recording.get("inner").SelfNs == 0)
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  __jitscope_exit(InnerToken);
  __jitscope_exit(OuterToken);
  EXPECT_TRUE(Recording.get("inner").OfTotal->isEstimate());
}

TEST(Recorder, KeepsNoPointerIntoADescriptor) {
  LiveRecording Recording;
  std::string Name = "freed with its module";
  call({.id = 4, .name = Name.c_str()});
  Name.replace(0, 5, "?????");
  EXPECT_EQ(Recording.get("freed with its module").Calls, 1U);
}

TEST(Recorder, ProbesKeepErrno) {
  LiveRecording Recording;
  std::thread([] {
    errno = EDOM;
    callInner(100'000);
    EXPECT_EQ(errno, EDOM);
  }).join();
}

TEST(Recorder, CallsInSignalHandlersAreCountedOrReportedLost) {
  static std::atomic<uint64_t> Handled;
  Handled = 0;
  LiveRecording Recording;
  auto *Previous = signal(SIGUSR1, [](int) {
    call(Handler);
    ++Handled;
  });
  {
    std::jthread Sender([Target = pthread_self()](const std::stop_token &Stop) {
      while (!Stop.stop_requested()) {
        pthread_kill(Target, SIGUSR1);
        std::this_thread::sleep_for(std::chrono::microseconds(50));
      }
    });
    while (Handled < 300)
      call(Outer);
  }
  signal(SIGUSR1, SIG_IGN);
  Profile P = Recording.look();
  signal(SIGUSR1, Previous);
  EXPECT_EQ(getTotals(P)["handler"].Calls + P.Processes[0].LostCalls, Handled);
}

TEST(Recorder, ForkedChildRecordsByItself) {
  LiveRecording Parent;
  callInner(100'000);
  pid_t Child = fork();
  if (Child == 0) {
    LiveRecording Own;
    callInner(42);
    _exit(int(Own.get("inner").Calls));
  }
  int Status = 0;
  waitpid(Child, &Status, 0);
  EXPECT_EQ(WEXITSTATUS(Status), 42);
  EXPECT_EQ(Parent.get("inner").Calls, 100'000U);
}

TEST(Recorder, CallThatChangesThreadsIsReported) {
  callInner(100'000);
  LiveRecording Recording;
  jitscope_token Timed = __jitscope_enter(&Outer);
  jitscope_token Counted = __jitscope_enter(&Inner);
  std::thread([&] {
    call(Handler);
    __jitscope_exit(Counted);
    call(Handler);
  }).join();
  __jitscope_exit(Timed);
  EXPECT_EQ(getTree(Recording.look())["handler"].Calls, 2U);
  EXPECT_EQ(collectWarnings(Recording.look()).size(), 1U);
}

TEST(Recorder, ListsSymbolsUnderTheirOwnNames) {
  for (const jitscope_symbol *S = jitscope_get_symbols(); S->name; ++S)
    EXPECT_EQ(S->address, dlsym(RTLD_DEFAULT, S->name)) << S->name;
}

TEST(Recorder, MisuseIsAnError) {
  EXPECT_EQ(jitscope_compile_end(JITSCOPE_CACHE_OFF, nullptr, nullptr), EINVAL);
  EXPECT_EQ(jitscope_compile_phase("link"), EINVAL);
  EXPECT_EQ(jitscope_compile_begin(nullptr, nullptr, "parse"), EINVAL);
  EXPECT_EQ(jitscope_snapshot(nullptr), nullptr);
}
