//===- Main.cpp - A small language on ORC, profiled by one line -----------===//

#include "Compiler.h"

#include "jitscope/Orc.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;

static void optimise(Module &M) {
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager CallGraphs;
  ModuleAnalysisManager Modules;
  PassBuilder Builder;
  Builder.registerLoopAnalyses(Loops);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerCGSCCAnalyses(CallGraphs);
  Builder.registerModuleAnalyses(Modules);
  Builder.crossRegisterProxies(Loops, Functions, CallGraphs, Modules);
  ModulePassManager Passes;
  cantFail(Builder.parsePassPipeline(Passes, "instcombine,gvn,simplifycfg"));
  Passes.run(M, Modules);
}

int main(int Count, char **Arguments) {
  ExitOnError Check("expression: ", 2);
  if (Count != 2)
    Check(createStringError("usage: expression FILE"));
  auto Source = Check(errorOrToExpected(MemoryBuffer::getFile(Arguments[1])));

  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  auto Jit = Check(orc::LLJITBuilder().create());
  Jit->getIRTransformLayer().setTransform([](orc::ThreadSafeModule M, auto &) {
    M.withModuleDo(optimise);
    return Expected<orc::ThreadSafeModule>(std::move(M));
  });

  Check(jitscope::attach(*Jit));

  Compiler Language(*Jit, Arguments[1]);
  for (const Expression &E : parse(Source->getBuffer())) {
    if (E.getHead() == "define")
      Language.define(E);
    else
      outs() << Language.evaluate(E) << '\n';
  }
  return 0;
}
