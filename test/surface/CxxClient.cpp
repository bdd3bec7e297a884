//===- CxxClient.cpp - What jitscope promises to a C++17 program ----------===//

#include "Pins.h"
#include "jitscope/Orc.h"
#include "jitscope/Passes.h"
#include "jitscope/recorder.h"
#include "jitscope/regions.h"

#include <type_traits>

using namespace llvm;
using namespace llvm::orc;
using namespace jitscope;

/// Compiles only if the function or member has exactly this type, and links
/// only if a library defines it.
template <typename Type> static void pin(Type Pointer) {
  [[maybe_unused]] Type volatile Kept = Pointer;
}

static void pinOptions() {
  using Options = InstrumentOptions;
  using Globs = std::vector<std::string>;
  pin<unsigned Options::*>(&Options::MinSize);
  pin<Globs Options::*>(&Options::Include);
  pin<Globs Options::*>(&Options::Exclude);
  pin<bool Options::*>(&Options::CountBlocks);
  pin<bool Options::*>(&Options::SampleLines);
  pin<bool Options::*>(&Options::AddCleanupPads);
  pin<bool Options::*>(&Options::NamedOnly);
  pin<bool Options::*>(&Options::EmitConstructor);
  pin<bool Options::*>(&Options::WritePerfFiles);
  pin<bool Options::*>(&Options::Explain);
  pin<Expected<Options> (*)(StringRef)>(&Options::parse);
  pin<Expected<Options> (*)()>(&Options::fromEnvironment);

  Options Default;
  require(Default.MinSize == 250 && Default.Include.empty() &&
              Default.Exclude.empty() && !Default.CountBlocks &&
              !Default.SampleLines && Default.AddCleanupPads &&
              !Default.NamedOnly && Default.EmitConstructor,
          "the default options");

  // A program that initialises the options in braces depends on their order.
  static_assert(std::is_aggregate_v<Options>);
  const void *Fields[] = {&Default.MinSize,        &Default.Include,
                          &Default.Exclude,        &Default.CountBlocks,
                          &Default.SampleLines,    &Default.AddCleanupPads,
                          &Default.NamedOnly,      &Default.EmitConstructor,
                          &Default.WritePerfFiles, &Default.Explain};
  require(is_sorted(Fields, std::less<>()), "the order of the options");
}

template <typename Pass> static void pinPass() {
  static_assert(std::is_base_of_v<PassInfoMixin<Pass>, Pass>);
  static_assert(std::is_default_constructible_v<Pass>);
  pin<PreservedAnalyses (Pass::*)(Module &, ModuleAnalysisManager &)>(
      &Pass::run);
  pin<bool (*)()>(&Pass::isRequired);
  require(Pass::isRequired(), "isRequired");
}

static void pinPasses() {
  pinPass<InstrumentPass>();
  pinPass<LowerPass>();
  static_assert(std::is_constructible_v<InstrumentPass, InstrumentOptions>);
  static_assert(!std::is_convertible_v<InstrumentOptions, InstrumentPass>);
}

/// A constructor has no address, so this function stands in for it.
static void stackLayer(ExecutionSession &Session, IRLayer &Base,
                       const DataLayout &Layout) {
  ProfilingLayer Layer(Session, Base, Layout, InstrumentOptions());
}

static void pinOrc() {
  pin<Error (*)(LLJIT &)>(&attach);
  pin<Error (*)(LLJIT &, InstrumentOptions)>(&attach);

  using Compiler = std::unique_ptr<IRCompileLayer::IRCompiler>;
  static_assert(std::is_convertible_v<ProfilingLayer &, IRLayer &>);
  pin(&stackLayer);
  pin<Compiler (*)(Compiler)>(&ProfilingLayer::wrapCompiler);
  pin<void (ProfilingLayer::*)(std::unique_ptr<MaterializationResponsibility>,
                               ThreadSafeModule)>(&ProfilingLayer::emit);
}

static void pinRegion() {
  static_assert(!std::is_convertible_v<const char *, Region>);
  static_assert(!std::is_copy_constructible_v<Region>);
  static_assert(!std::is_copy_assignable_v<Region>);

  jitscope_recording *Recording = jitscope_start();
  {
    Region Outer("outer region");
    Region Inner("inner region", "its label");
  }
  char *Snapshot = jitscope_snapshot(Recording);
  for (const char *Text : {"outer region", "inner region", "its label"})
    require(StringRef(Snapshot).contains(Text), Text);
  jitscope_free(Snapshot);
  jitscope_stop(Recording);
}

// These two macros expand to no value that C could compare.
#define SPELL(...) #__VA_ARGS__
#define EXPAND(Macro) std::string_view(SPELL(Macro))
static_assert(EXPAND(JITSCOPE_NOEXCEPT) == "noexcept");
static_assert(EXPAND(JITSCOPE_API) ==
              R"(__attribute__((visibility("default"))))");

int main() {
  pinOptions();
  pinPasses();
  pinOrc();
  pinRegion();
}
