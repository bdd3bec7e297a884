//===- ScriptedThread.h - A recorded thread on a made-up clock --*- C++ -*-===//

#ifndef JITSCOPE_TEST_SCRIPTEDTHREAD_H
#define JITSCOPE_TEST_SCRIPTEDTHREAD_H

#include "Results.h"
#include "runtime/format/ProfileWriter.h"

#include <bit>

namespace jitscope::test {

/// Drives the real tree as the probes do, but time passes only on request.
class ScriptedThread {
public:
  uint32_t declare(const std::string &Name, const char *Signature = "",
                   uint32_t Role = JITSCOPE_ROLE_BODY,
                   const char *Skipped = nullptr, bool CalledDirectly = false) {
    return Functions.intern(jitscope_function{.name = Name.c_str(),
                                              .signature = Signature,
                                              .skipped = Skipped,
                                              .role = Role},
                            CalledDirectly);
  }

  void enter(uint32_t Function) {
    runtime::CallTree &Tree = Recorded.Tree;
    // Spread like real ids, so that they collide in the same way.
    uint64_t Id = ((Function + 1) * 0x9E3779B97F4A7C15) >> 20;
    runtime::Node *Callee = Tree.getCurrent().findChild(Id);
    if (!Callee)
      Callee = &Tree.addCallee(Id, Function);
    if (!Callee->isCounted() && Tree.isHotAndShort(*Callee, Now))
      Tree.makeCounted(*Callee, Now);
    Tokens.push_back(Callee->isCounted() ? Tree.enterCounted(*Callee)
                                         : Tree.enterTimed(*Callee, Now));
  }
  void enter(const std::string &Name) { enter(declare(Name)); }

  void exit() {
    if (Tokens.back() & JITSCOPE_TOKEN_TIMED)
      Recorded.Tree.exitTimed(Tokens.back(), Now);
    else
      Slot = std::bit_cast<jitscope_node *>(Tokens.back());
    Tokens.pop_back();
  }

  void missExit() { Tokens.pop_back(); }

  /// The sampler sees all of it, so estimates come out exact.
  void spend(uint64_t Ns) {
    Now += Ns;
    Recorded.takeSample(Ns);
  }

  template <typename FunctionT>
  void call(const FunctionT &Function, uint64_t Ns) {
    enter(Function);
    spend(Ns);
    exit();
  }

  runtime::ThreadSnapshot snapshot() const {
    return runtime::ThreadSnapshot::take(Recorded, Now);
  }

  /// Goes through the file format and back.
  Profile toProfile(const runtime::ThreadSnapshot *Since = nullptr) const {
    runtime::ThreadSnapshot Copy = snapshot();
    if (Since)
      Copy.subtract(*Since);
    Copy.dropIdleNodes();
    return parse(runtime::formatProfile(
        {.WallNs = Now, .Functions = Functions.getAll(), .Threads = {Copy}}));
  }

  uint64_t Now = 0;
  jitscope_node *Slot = nullptr;
  runtime::Thread Recorded{Slot, Now};

private:
  runtime::FunctionTable Functions;
  std::vector<jitscope_token> Tokens;
};

} // namespace jitscope::test

#endif
