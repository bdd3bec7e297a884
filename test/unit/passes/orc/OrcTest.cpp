//===- OrcTest.cpp --------------------------------------------------------===//

#include "jitscope/Orc.h"
#include "LiveRecording.h"
#include "analysis/Warnings.h"
#include "analysis/tree/CompileTimes.h"
#include "jitscope/lines.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/ExecutionEngine/ObjectCache.h"
#include "llvm/ExecutionEngine/Orc/CompileUtils.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h"
#include "llvm/ExecutionEngine/Orc/RTDyldObjectLinkingLayer.h"
#include "llvm/ExecutionEngine/SectionMemoryManager.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"

// LLVM 20 declares this class in a header that LLJIT.h includes.
#if __has_include("llvm/ExecutionEngine/Orc/SelfExecutorProcessControl.h")
#include "llvm/ExecutionEngine/Orc/SelfExecutorProcessControl.h"
#endif

using namespace llvm;
using namespace llvm::orc;
using namespace jitscope::test;
using jitscope::ProfilingLayer;
using IRCompiler = IRCompileLayer::IRCompiler;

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

static std::string listPhases(const jitscope::CompileTime &Time) {
  std::vector<std::string> Phases;
  for (const auto &[Phase, Ns] : Time.Event->PhaseNs)
    if (Ns)
      Phases.push_back(Phase);
  return join(Phases, " ");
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
  EXPECT_EQ(listPhases(Times[1]), "optimise instrument codegen link");
}

/// Stands for a host's optimiser, which must see no probe.
static Expected<ThreadSafeModule>
renameCaller(ThreadSafeModule Module, MaterializationResponsibility &) {
  Module.withModuleDo([](llvm::Module &M) {
    EXPECT_FALSE(M.getFunction("__jitscope_enter_slow"));
    if (Function *F = M.getFunction("caller"))
      F->addFnAttr("jitscope-name", "renamed");
  });
  return Module;
}

TEST_F(Orc, RunsAfterTheHostsTransformWheneverThatIsSet) {
  for (bool SetFirst : {true, false}) {
    auto Jit = cantFail(LLJITBuilder().create());
    if (SetFirst)
      Jit->getIRTransformLayer().setTransform(renameCaller);
    profile(*Jit);
    if (!SetFirst)
      Jit->getIRTransformLayer().setTransform(renameCaller);
    EXPECT_EQ(addAndCallBoth(*Jit), 42);
  }
  EXPECT_EQ(getCalls("renamed/double"), 2U);
}

TEST_F(Orc, RecordsOnCompileThreads) {
  if (LLVM_VERSION_MAJOR == 19)
    GTEST_SKIP() << "even without jitscope, it can run a callee too early";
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

static JITTargetMachineBuilder getHostMachine() {
  JITTargetMachineBuilder Machine =
      cantFail(JITTargetMachineBuilder::detectHost());
  Machine.setRelocationModel(Reloc::PIC_).setCodeModel(CodeModel::Small);
  return Machine;
}

static std::unique_ptr<IRCompiler> makePlainCompiler() {
  return std::make_unique<ConcurrentIRCompiler>(getHostMachine());
}

static std::unique_ptr<IRCompiler> makeWrappedCompiler() {
  return ProfilingLayer::wrapCompiler(makePlainCompiler());
}

namespace {
/// A JIT without LLJIT. It offers its code no symbols of this process.
struct HandBuiltJit {
  HandBuiltJit(std::unique_ptr<IRCompiler> Compiler,
               jitscope::InstrumentOptions Options)
      : Compile(Session, Link, std::move(Compiler)),
        Profile(Session, Compile, Layout, std::move(Options)) {
    Session.setErrorReporter(
        [this](Error Each) { Errors.push_back(toString(std::move(Each))); });
  }
  ~HandBuiltJit() { cantFail(Session.endSession()); }

  void add(IRLayer &Layer, StringRef Text) {
    ThreadSafeModule Module = parseModule(Text);
    Module.withModuleDo([&](llvm::Module &M) { M.setDataLayout(Layout); });
    cantFail(Layer.add(Main, std::move(Module)));
  }

  int call(StringRef Symbol, int Argument) {
    ExecutorSymbolDef Found = cantFail(Session.lookup({&Main}, Symbol));
    return Found.getAddress().toPtr<int(int)>()(Argument);
  }

  std::vector<std::string> Errors;
  ExecutionSession Session{cantFail(SelfExecutorProcessControl::Create())};
  DataLayout Layout =
      cantFail(getHostMachine().getDefaultDataLayoutForTarget());
  JITDylib &Main = Session.createBareJITDylib("main");
  ObjectLinkingLayer Link{Session};
  IRCompileLayer Compile;
  ProfilingLayer Profile;
  IRTransformLayer Optimise{Session, Profile, renameCaller};
};

struct OrcLayer : Orc {
  ~OrcLayer() override { jitscope_set_line_modes(0); }
};
} // namespace

TEST_F(OrcLayer, RecordsCallsAndCompilationsWithEitherCompiler) {
  for (bool Wrapped : {true, false}) {
    LiveRecording Round;
    HandBuiltJit Jit(Wrapped ? makeWrappedCompiler() : makePlainCompiler(),
                     {.MinSize = 0});
    Jit.add(Jit.Optimise, Callee);
    Jit.add(Jit.Optimise, Caller);
    EXPECT_EQ(Jit.call("caller", 21), 42);
    EXPECT_TRUE(Jit.Errors.empty());

    jitscope::Profile P = Round.look();
    EXPECT_EQ(getTree(P)["renamed/double"].Calls, 1U);
    EXPECT_GT(getTotals(P)["double"].CompileNs, 0U);
    std::vector<jitscope::CompileTime> Times = computeCompileTimes(P);
    ASSERT_EQ(Times.size(), 2U);
    for (const jitscope::CompileTime &Time : Times) {
      EXPECT_EQ(Time.Event->Error, "");
      EXPECT_EQ(listPhases(Time),
                Wrapped ? "instrument codegen link" : "instrument codegen");
    }
  }
}

TEST_F(OrcLayer, DeclaresSkippedFunctions) {
  HandBuiltJit Jit(makePlainCompiler(), {.MinSize = 0, .Exclude = {"left"}});
  Jit.add(Jit.Optimise, R"(
    define internal i32 @left(i32 %x) { ret i32 %x }
    define i32 @kept(i32 %x) {
      %result = call i32 @left(i32 %x)
      ret i32 %result
    })");
  EXPECT_EQ(Jit.call("kept", 3), 3);

  jitscope::Profile P = Recording.look();
  EXPECT_EQ(getTree(P)["kept"].Calls, 1U);
  auto Left = std::ranges::find(P.Functions, "left", &jitscope::Function::Name);
  ASSERT_NE(Left, P.Functions.end());
  EXPECT_EQ(Left->Skipped, "excluded");
}

TEST_F(OrcLayer, EachTierHasItsOwnOptions) {
  HandBuiltJit Jit(makeWrappedCompiler(), {.MinSize = 0});
  ProfilingLayer SecondTier(Jit.Session, Jit.Compile, Jit.Layout,
                            {.MinSize = 0, .CountBlocks = true});
  Jit.add(Jit.Optimise, Caller);
  Jit.add(SecondTier, Callee);
  EXPECT_EQ(Jit.call("caller", 21), 42);
  EXPECT_TRUE(Jit.Errors.empty());

  jitscope::Profile P = Recording.look();
  EXPECT_EQ(getTree(P)["renamed/double"].Calls, 1U);
  ASSERT_EQ(P.Blocks.size(), 1U);
  EXPECT_EQ(P.Functions[P.Blocks[0].Function].Name, "double");
}

TEST_F(OrcLayer, LeavesAloneAModuleThatIsAddedBelowIt) {
  HandBuiltJit Jit(makeWrappedCompiler(), {.MinSize = 0});
  Jit.add(Jit.Optimise, Caller);
  Jit.add(Jit.Compile, Callee);
  EXPECT_EQ(Jit.call("caller", 21), 42);

  jitscope::Profile P = Recording.look();
  EXPECT_EQ(getTree(P)["renamed"].Calls, 1U);
  EXPECT_FALSE(getTree(P).contains("renamed/double"));
  EXPECT_EQ(computeCompileTimes(P).size(), 1U);
}

TEST_F(OrcLayer, FailedCodeGenerationIsRecorded) {
  struct FailingCompiler : IRCompiler {
    FailingCompiler() : IRCompiler({}) {}
    Expected<std::unique_ptr<MemoryBuffer>> operator()(Module &) override {
      return createStringError("rejected");
    }
  };
  HandBuiltJit Jit(
      ProfilingLayer::wrapCompiler(std::make_unique<FailingCompiler>()), {});
  Jit.add(Jit.Optimise, Callee);
  EXPECT_TRUE(
      errorToBool(Jit.Session.lookup({&Jit.Main}, "callee").takeError()));
  EXPECT_EQ(Jit.Errors, std::vector<std::string>{"rejected"});
  jitscope::Profile P = Recording.look();
  EXPECT_EQ(computeCompileTimes(P).at(0).Event->Error, "no code was generated");
}

TEST_F(OrcLayer, SamplesLines) {
  HandBuiltJit Jit(makeWrappedCompiler(), {.SampleLines = true});
  Jit.add(Jit.Optimise, R"(
    define i32 @spin(i32 %n) !dbg !3 {
    entry:
      br label %loop, !dbg !5
    loop:
      %i = phi i32 [0, %entry], [%next, %loop]
      call void asm sideeffect "", ""(), !dbg !5
      %next = add i32 %i, 1, !dbg !5
      %more = icmp ult i32 %next, %n, !dbg !5
      br i1 %more, label %loop, label %done, !dbg !5
    done:
      ret i32 0, !dbg !5
    }
    !llvm.dbg.cu = !{!1}
    !llvm.module.flags = !{!0}
    !0 = !{i32 2, !"Debug Info Version", i32 3}
    !1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2,
                                 emissionKind: LineTablesOnly)
    !2 = !DIFile(filename: "spin.c", directory: "")
    !3 = distinct !DISubprogram(name: "spin", file: !2, line: 4, type: !4,
                                spFlags: DISPFlagDefinition, unit: !1)
    !4 = !DISubroutineType(types: !{})
    !5 = !DILocation(line: 7, scope: !3))");

  // A profile holds only the lines that were sampled, which takes some time.
  auto HasLine = [&] {
    return any_of(Recording.look().Places, [](const jitscope::Place &Each) {
      return Each.File == "spin.c" && Each.Line == 7;
    });
  };
  for (int Attempt = 0; Attempt < 200 && !HasLine(); ++Attempt)
    Jit.call("spin", 50'000'000);
  EXPECT_TRUE(HasLine());
  EXPECT_TRUE(Jit.Errors.empty());
}

TEST_F(OrcLayer, SaysOnceThatLinesNeedTheWrappedCompiler) {
  HandBuiltJit Jit(makePlainCompiler(), {.SampleLines = true});
  Jit.add(Jit.Optimise, Callee);
  Jit.add(Jit.Optimise, Caller);
  EXPECT_EQ(Jit.call("caller", 21), 42);
  ASSERT_EQ(Jit.Errors.size(), 1U);
  EXPECT_TRUE(StringRef(Jit.Errors[0]).contains("wrapCompiler"));
}
