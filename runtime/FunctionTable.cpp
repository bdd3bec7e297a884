//===- FunctionTable.cpp - The runtime's copies of descriptors ------------===//

#include "runtime/FunctionTable.h"

namespace jitscope::runtime {

Function Function::copy(const jitscope_function &Descriptor) {
  return {.Name = copyOrEmpty(Descriptor.name),
          .Signature = copyOrEmpty(Descriptor.signature),
          .Symbol = copyOrEmpty(Descriptor.symbol),
          .File = copyOrEmpty(Descriptor.file),
          .Skipped = copyOrEmpty(Descriptor.skipped),
          .Line = Descriptor.line,
          .Role = Descriptor.role};
}

uint32_t FunctionTable::intern(const Function &Described, bool CalledDirectly) {
  Key Identity = getKey(Described);
  auto Found = Indices.find(Identity);
  if (Found == Indices.end()) {
    Functions.push_back(Described);
    Found = Indices.emplace(std::move(Identity), Functions.size() - 1).first;
  }

  Function &Known = Functions[Found->second];
  if (Known.Symbol.empty())
    Known.Symbol = Described.Symbol;
  if (Known.Skipped.empty())
    Known.Skipped = Described.Skipped;
  Known.CalledDirectly |= CalledDirectly;
  return Found->second;
}

bool FunctionTable::isSkipped(const Function &Described) const {
  auto Found = Indices.find(getKey(Described));
  return Found != Indices.end() && !Functions[Found->second].Skipped.empty();
}

void FunctionTable::forgetSkips() {
  for (Function &Known : Functions) {
    Known.Skipped.clear();
    Known.CalledDirectly = false;
  }
}

} // namespace jitscope::runtime
