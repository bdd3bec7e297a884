//===- Plugin.cpp - The library that opt and clang load -------------------===//
//
// The passes are in a library of their own. A tool of another LLVM version
// could not even load that, and would complain of some missing symbol. This
// library uses no symbol of LLVM's, so it loads anywhere and can say what is
// wrong.
//
//===----------------------------------------------------------------------===//

#define LLVM_DISABLE_ABI_BREAKING_CHECKS_ENFORCING 1
#include "support/Compat.h"

#include JITSCOPE_PASS_PLUGIN_HEADER

#include <cstdio>
#include <dlfcn.h>
#include <unistd.h>

using namespace llvm;

static bool WasAskedForPasses = false;

/// Returns 0 if the host does not say, as none did before LLVM 16.
static unsigned findHostMajor() {
  unsigned Major = 0;
  if (void *GetVersion = dlsym(RTLD_DEFAULT, "LLVMGetVersion"))
    reinterpret_cast<void (*)(unsigned *, unsigned *, unsigned *)>(GetVersion)(
        &Major, nullptr, nullptr);
  return Major;
}

/// A plugin cannot return a failure. Going on would end in a second, misleading
/// message and a crash report.
[[noreturn]] static void refuse(const std::string &Reason) {
  fprintf(stderr, "jitscope: %s\n", Reason.c_str());
  _exit(1);
}

[[noreturn]] static void refuseVersion(const std::string &OfHost) {
  refuse("this plugin was built for LLVM " +
         std::to_string(LLVM_VERSION_MAJOR) + ", and " +
         program_invocation_short_name + " uses " + OfHost +
         ". Use a matching tool, or build jitscope again with "
         "-DJITSCOPE_LLVM_MAJOR, from 19 to 22.");
}

extern "C" __attribute__((visibility("default"))) PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  WasAskedForPasses = true;
  unsigned Major = findHostMajor();
  if (Major && Major != LLVM_VERSION_MAJOR)
    refuseVersion("LLVM " + std::to_string(Major));
  void *Passes = dlopen(JITSCOPE_PASSES_LIBRARY, RTLD_NOW);
  if (!Passes) {
    std::string Cause = dlerror();
    if (!Major && Cause.find("undefined symbol") != std::string::npos)
      refuseVersion("another");
    refuse("the plugin cannot load its passes: " + Cause);
  }
  PassPluginLibraryInfo Info{};
  reinterpret_cast<void (*)(PassPluginLibraryInfo &)>(
      dlsym(Passes, "__jitscope_get_plugin_info"))(Info);
  return Info;
}

/// As with "lli -load", which has no passes.
__attribute__((destructor)) static void sayIfNeverAsked() {
  if (!WasAskedForPasses)
    fprintf(stderr,
            "jitscope: %s loaded the plugin, but never ran its passes. For a "
            "JIT, leave the plugin out and use 'jitscope run %s'. opt needs "
            "-load-pass-plugin, and clang -fpass-plugin.\n",
            program_invocation_short_name, program_invocation_short_name);
}
