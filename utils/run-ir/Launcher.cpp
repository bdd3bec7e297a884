//===- Launcher.cpp - Loading LLVM, if there is one -----------------------===//
//
// A wheel must install where there is no LLVM. So nothing links it: this loads
// it, and then the code that runs IR.
//
//===----------------------------------------------------------------------===//

#include <cstdio>
#include <dlfcn.h>
#include <initializer_list>

#define TO_TEXT(Number) #Number
#define MAJOR_AS_TEXT(Number) TO_TEXT(Number)
#define MAJOR MAJOR_AS_TEXT(JITSCOPE_LLVM_MAJOR)

static void *load(const char *Name) {
  return dlopen(Name, RTLD_LAZY | RTLD_GLOBAL);
}

static bool loadLLVM() {
  for (const char *Name : {JITSCOPE_LLVM_LIBRARY, "libLLVM.so." MAJOR ".1",
                           "libLLVM-" MAJOR ".so"})
    if (*Name && load(Name))
      return true;
  return false;
}

int main(int Count, char **Arguments) {
  constexpr int BadUsageOrInput = 2;
  // An LLVM without a shared library is part of our own.
  bool HasLLVM = loadLLVM();
  void *Runner = dlopen("libjitscope_run_ir.so", RTLD_NOW | RTLD_GLOBAL);
  if (void *Main = Runner ? dlsym(Runner, "jitscope_run_ir") : nullptr)
    return reinterpret_cast<int (*)(int, char **)>(Main)(Count, Arguments);
  if (HasLLVM)
    fprintf(stderr, "jitscope: cannot use this system's LLVM: %s\n", dlerror());
  else
    fputs("jitscope: running IR needs LLVM " MAJOR
          "'s shared library. Install the package libllvm" MAJOR
          ", with apt or from conda-forge. Outside the system's folders, add "
          "it to LD_LIBRARY_PATH.\n",
          stderr);
  return BadUsageOrInput;
}
