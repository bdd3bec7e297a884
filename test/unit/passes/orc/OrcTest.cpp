//===- OrcTest.cpp --------------------------------------------------------===//

#include "jitscope/Orc.h"
#include "LiveRecording.h"
#include "analysis/Warnings.h"
#include "analysis/tree/CompileTimes.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/ExecutionEngine/ObjectCache.h"
#include "llvm/ExecutionEngine/Orc/CompileUtils.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/ExecutionEngine/Orc/RTDyldObjectLinkingLayer.h"
#include "llvm/ExecutionEngine/SectionMemoryManager.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;
using namespace llvm::orc;
using namespace jitscope::test;

static constexpr StringLiteral Callee = R"ir(
  define i32 @callee(i32 %x) "jitscope-name"="double" "jitscope-signature"="(int)" {
    %twice = add i32 %x, %x
    ret i32 %twice
  })ir";
static constexpr StringLiteral Caller = R"(
  declare i32 @callee(i32)
  define i32 @caller(i32 %x) {
    %result = call i32 @callee(i32 %x)
    ret i32 %result
  })";

static ThreadSafeModule parseModule(StringRef Text) {
  auto Context = std::make_unique<LLVMContext>();
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseAssemblyString(Text, Problem, *Context);
  EXPECT_TRUE(M) << Problem.getMessage().str();
  return {std::move(M), std::move(Context)};
}

static void profile(LLJIT &Jit) {
  cantFail(jitscope::attach(Jit, {.MinSize = 0}));
}

static int call(LLJIT &Jit, StringRef Symbol, int Argument) {
  return cantFail(Jit.lookup(Symbol)).toPtr<int(int)>()(Argument);
}

static int addAndCallBoth(LLJIT &Jit) {
  cantFail(Jit.addIRModule(parseModule(Callee)));
  cantFail(Jit.addIRModule(parseModule(Caller)));
  return call(Jit, "caller", 21);
}

namespace {
struct Orc : testing::Test {
  Orc() {
    InitializeNativeTarget();
    InitializeNativeTargetAsmPrinter();
  }

  uint64_t getCalls(const std::string &Path) const {
    return getTree(Recording.look())[Path].Calls;
  }

  LiveRecording Recording;
};
} // namespace

TEST_F(Orc, RecordsCallsAndNestedCompilationsWithPhases) {
  auto Jit = cantFail(LLJITBuilder().create());
  profile(*Jit);
  EXPECT_EQ(addAndCallBoth(*Jit), 42);

  jitscope::Profile P = Recording.look();
  EXPECT_EQ(getTree(P)["caller/double"].Calls, 1U);
  EXPECT_GT(
      getTotals(P, jitscope::Grouping::BySignature)["double(int)"].CompileNs,
      0U);
  std::vector<jitscope::CompileTime> Times = computeCompileTimes(P);
  ASSERT_EQ(Times.size(), 2U);
  std::vector<std::string> Phases;
  for (const auto &[Phase, Ns] : Times[1].Event->PhaseNs)
    if (Ns)
      Phases.push_back(Phase);
  EXPECT_EQ(Phases, (std::vector<std::string>{"optimise", "instrument",
                                              "codegen", "link"}));
}

static void renameInTransform(LLJIT &Jit) {
  Jit.getIRTransformLayer().setTransform(
      [](ThreadSafeModule Module, MaterializationResponsibility &) {
        Module.withModuleDo([](llvm::Module &M) {
          EXPECT_FALSE(M.getFunction("__jitscope_enter_slow"));
          if (Function *F = M.getFunction("caller"))
            F->addFnAttr("jitscope-name", "renamed");
        });
        return Expected<ThreadSafeModule>(std::move(Module));
      });
}

TEST_F(Orc, RunsAfterTheHostsTransformWheneverThatIsSet) {
  for (bool SetFirst : {true, false}) {
    auto Jit = cantFail(LLJITBuilder().create());
    if (SetFirst)
      renameInTransform(*Jit);
    profile(*Jit);
    if (!SetFirst)
      renameInTransform(*Jit);
    EXPECT_EQ(addAndCallBoth(*Jit), 42);
  }
  EXPECT_EQ(getCalls("renamed/double"), 2U);
}

TEST_F(Orc, RecordsOnCompileThreads) {
  auto Jit = cantFail(LLJITBuilder().setNumCompileThreads(4).create());
  profile(*Jit);
  EXPECT_EQ(addAndCallBoth(*Jit), 42);
  Jit.reset();

  jitscope::Profile P = Recording.look();
  EXPECT_EQ(getTree(P)["caller/double"].Calls, 1U);
  EXPECT_EQ(computeCompileTimes(P).size(), 2U);
  for (const jitscope::Thread &T : P.Threads)
    EXPECT_TRUE(!T.IsMain || T.Compilations.empty());
  EXPECT_TRUE(collectWarnings(P).empty());
}

TEST_F(Orc, LazyJitCompilesEachFunctionUnderItsOwnName) {
  auto Jit = cantFail(LLLazyJITBuilder().create());
  profile(*Jit);
  cantFail(Jit->addLazyIRModule(parseModule(R"(
    define internal i32 @helper(i32 %x) { ret i32 %x }
    define i32 @unused(i32 %x) { ret i32 %x }
    define i32 @entry(i32 %x) {
      %result = call i32 @helper(i32 %x)
      ret i32 %result
    })")));
  EXPECT_EQ(call(*Jit, "entry", 5), 5);

  EXPECT_EQ(getCalls("entry/helper"), 1U);
  auto Totals = getTotals(Recording.look());
  EXPECT_GT(Totals["helper"].CompileNs, 0U);
  EXPECT_FALSE(Totals.contains("unused"));
}

TEST_F(Orc, LazyTailRecursionKeepsItsStackAndWarnsOfWaiting) {
  auto Jit = cantFail(LLLazyJITBuilder().setNumCompileThreads(2).create());
  profile(*Jit);
  cantFail(Jit->addLazyIRModule(parseModule(R"(
    define i32 @ping(i32 %n) {
      %zero = icmp eq i32 %n, 0
      br i1 %zero, label %done, label %more
    more:
      %result = tail call i32 @pong(i32 %n)
      ret i32 %result
    done:
      ret i32 7
    }
    define i32 @pong(i32 %n) {
      %less = sub i32 %n, 1
      %result = tail call i32 @ping(i32 %less)
      ret i32 %result
    })")));
  EXPECT_EQ(call(*Jit, "ping", 5'000'000), 7);
  Jit.reset();
  EXPECT_EQ(Recording.get("pong").Calls, 5'000'000U);
  EXPECT_TRUE(
      collectWarnings(Recording.look()).at(0).starts_with("first calls"));
}

TEST_F(Orc, NeedsNeitherJitLinkNorProcessSymbols) {
  auto Jit =
      cantFail(LLJITBuilder()
                   .setLinkProcessSymbolsByDefault(false)
                   .setPlatformSetUp(setUpInactivePlatform)
                   .setObjectLinkingLayerCreator(
                       [](ExecutionSession &Session, auto &&...) {
                         return std::make_unique<RTDyldObjectLinkingLayer>(
                             Session, [](auto &&...) {
                               return std::make_unique<SectionMemoryManager>();
                             });
                       })
                   .create());
  profile(*Jit);
  EXPECT_EQ(addAndCallBoth(*Jit), 42);
  EXPECT_EQ(getCalls("caller/double"), 1U);
}

TEST_F(Orc, RemovedCodeCorruptsNothing) {
  auto Jit = cantFail(LLJITBuilder().create());
  cantFail(jitscope::attach(*Jit, {.MinSize = 0, .CountBlocks = true}));
  std::set<uint64_t> Addresses;
  for (int Version = 0; Version < 20; ++Version) {
    ResourceTrackerSP Tracker = Jit->getMainJITDylib().createResourceTracker();
    std::string Text =
        formatv(R"(define i32 @f(i32) "jitscope-name"="v{0}" {{ ret i32 {0} })",
                Version);
    cantFail(Jit->addIRModule(Tracker, parseModule(Text)));
    Addresses.insert(cantFail(Jit->lookup("f")).getValue());
    for (int I = 0; I < 2000 + Version; ++I)
      ASSERT_EQ(call(*Jit, "f", 0), Version);
    cantFail(Tracker->remove());
  }
  Jit.reset();

  EXPECT_LT(Addresses.size(), 20U) << "no memory was used again";
  jitscope::Profile P = Recording.look();
  ASSERT_EQ(P.Blocks.size(), 20U);
  for (const jitscope::Block &B : P.Blocks) {
    const std::string &Name = P.Functions[B.Function].Name;
    EXPECT_EQ(Name, "v" + std::to_string(B.Count - 2000));
    EXPECT_EQ(getTotals(P)[Name].Calls, B.Count);
  }
}

namespace {
struct CacheByIdentifier : ObjectCache {
  void notifyObjectCompiled(const Module *M, MemoryBufferRef Object) override {
    Objects[M->getModuleIdentifier()] = Object.getBuffer().str();
  }
  std::unique_ptr<MemoryBuffer> getObject(const Module *M) override {
    auto Found = Objects.find(M->getModuleIdentifier());
    return Found == Objects.end()
               ? nullptr
               : MemoryBuffer::getMemBufferCopy(Found->second);
  }

  std::map<std::string, std::string> Objects;
};
} // namespace

TEST_F(Orc, ObjectCacheKeepsProbedCodeApart) {
  CacheByIdentifier Cache;
  for (bool Profiled : {true, false, true, false}) {
    auto Jit = cantFail(LLJITBuilder()
                            .setCompileFunctionCreator([&](auto Machine) {
                              return std::make_unique<ConcurrentIRCompiler>(
                                  std::move(Machine), &Cache);
                            })
                            .create());
    if (Profiled)
      profile(*Jit);
    cantFail(Jit->addIRModule(parseModule(Callee)));
    EXPECT_EQ(call(*Jit, "callee", 2), 4);
  }
  EXPECT_EQ(Cache.Objects.size(), 2U);
  EXPECT_EQ(getCalls("double"), 2U);
}

TEST_F(Orc, FailedTransformIsRecorded) {
  auto Jit = cantFail(LLJITBuilder().create());
  Jit->getExecutionSession().setErrorReporter(consumeError);
  Jit->getIRTransformLayer().setTransform([](ThreadSafeModule, auto &) {
    return Expected<ThreadSafeModule>(createStringError("rejected"));
  });
  profile(*Jit);
  cantFail(Jit->addIRModule(parseModule(Callee)));
  EXPECT_TRUE(errorToBool(Jit->lookup("callee").takeError()));
  jitscope::Profile P = Recording.look();
  EXPECT_EQ(computeCompileTimes(P).at(0).Event->Error, "no code was generated");
}

TEST_F(Orc, MisuseIsAnError) {
  auto Jit = cantFail(LLJITBuilder().create());
  setenv("JITSCOPE_OPTIONS", "bloks", 1);
  EXPECT_TRUE(StringRef(toString(jitscope::attach(*Jit))).contains("'bloks'"));
  unsetenv("JITSCOPE_OPTIONS");
  profile(*Jit);
  EXPECT_EQ(toString(jitscope::attach(*Jit)),
            "jitscope is already attached to this JIT");
}
