//===- RecorderTest.cpp - The shared runtime, on real threads -------------===//

#include "jitscope/recorder.h"
#include "profile/FunctionTotals.h"
#include "profile/Reader.h"
#include "profile/Warnings.h"

#include <atomic>
#include <csignal>
#include <gtest/gtest.h>
#include <sstream>
#include <sys/wait.h>
#include <thread>

using namespace jitscope;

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

static Profile look(jitscope_recording *Recording) {
  char *Snapshot = jitscope_snapshot(Recording);
  std::istringstream In(Snapshot);
  jitscope_free(Snapshot);
  return readProfile(In).value();
}

static Profile finish(jitscope_recording *Recording) {
  Profile Result = look(Recording);
  jitscope_stop(Recording);
  return Result;
}

static Figures getFigures(const Profile &P, const std::string &Name) {
  Catalog Subjects(P, Grouping::ByFunction);
  for (const FunctionTotal &Total : computeFunctionTotals(P, Subjects))
    if (Subjects.getSubjects()[Total.Subject].Name == Name)
      return Total;
  return {};
}

TEST(Recorder, EightThreadsLoseNoCallWhileBeingWatched) {
  jitscope_recording *Recording = jitscope_start();
  {
    std::vector<std::jthread> Threads(8);
    for (std::jthread &T : Threads)
      T = std::jthread(callInner, 500'000);
    for (int I = 0; I < 20; ++I)
      EXPECT_LE(getFigures(look(Recording), "inner").Calls, 4'000'000U);
  }
  Profile P = finish(Recording);
  EXPECT_EQ(getFigures(P, "outer").Calls, 8U);
  EXPECT_EQ(getFigures(P, "inner").Calls, 4'000'000U);
  EXPECT_TRUE(collectWarnings(P).empty());
}

TEST(Recorder, RecordingsOverlap) {
  callInner(5000);
  jitscope_recording *First = jitscope_start();
  callInner(10);
  jitscope_recording *Second = jitscope_start();
  callInner(100);
  EXPECT_EQ(getFigures(finish(First), "inner").Calls, 110U);
  callInner(1000);
  EXPECT_EQ(getFigures(finish(Second), "inner").Calls, 1100U);
}

TEST(Recorder, SamplerFindsASleepingCountedCall) {
  callInner(100'000);
  jitscope_recording *Recording = jitscope_start();
  jitscope_token OuterToken = __jitscope_enter(&Outer);
  jitscope_token InnerToken = __jitscope_enter(&Inner);
  EXPECT_FALSE(InnerToken & JITSCOPE_TOKEN_TIMED);
  while (getFigures(look(Recording), "inner").SelfNs == 0)
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  __jitscope_exit(InnerToken);
  __jitscope_exit(OuterToken);
  EXPECT_TRUE(getFigures(finish(Recording), "inner").TotalIsEstimated);
}

TEST(Recorder, KeepsNoPointerIntoADescriptor) {
  jitscope_recording *Recording = jitscope_start();
  std::string Name = "freed with its module";
  call({.id = 4, .name = Name.c_str()});
  Name.replace(0, 5, "?????");
  EXPECT_EQ(getFigures(finish(Recording), "freed with its module").Calls, 1U);
}

TEST(Recorder, ProbesKeepErrno) {
  jitscope_recording *Recording = jitscope_start();
  std::thread([] {
    errno = EDOM;
    callInner(100'000);
    EXPECT_EQ(errno, EDOM);
  }).join();
  jitscope_stop(Recording);
}

TEST(Recorder, CallsInSignalHandlersAreCountedOrReportedLost) {
  static std::atomic<uint64_t> Handled;
  Handled = 0;
  jitscope_recording *Recording = jitscope_start();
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
  Profile P = finish(Recording);
  signal(SIGUSR1, Previous);
  EXPECT_EQ(getFigures(P, "handler").Calls + P.Processes[0].LostCalls, Handled);
}

TEST(Recorder, ForkedChildRecordsByItself) {
  jitscope_recording *Parent = jitscope_start();
  callInner(100'000);
  pid_t Child = fork();
  if (Child == 0) {
    jitscope_recording *Own = jitscope_start();
    callInner(42);
    _exit(int(getFigures(finish(Own), "inner").Calls));
  }
  int Status = 0;
  waitpid(Child, &Status, 0);
  EXPECT_EQ(WEXITSTATUS(Status), 42);
  EXPECT_EQ(getFigures(finish(Parent), "inner").Calls, 100'000U);
}

TEST(Recorder, MisuseIsAnError) {
  EXPECT_EQ(jitscope_compile_end(JITSCOPE_CACHE_OFF, nullptr, nullptr), EINVAL);
  EXPECT_EQ(jitscope_compile_phase("link"), EINVAL);
  EXPECT_EQ(jitscope_compile_begin(nullptr, nullptr, "parse"), EINVAL);
  EXPECT_EQ(jitscope_snapshot(nullptr), nullptr);
}
