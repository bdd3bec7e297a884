//===- FunctionTable.cpp - The runtime's copies of descriptors ------------===//

#include "runtime/FunctionTable.h"

namespace jitscope::runtime {

uint32_t FunctionTable::intern(const jitscope_function &Descriptor,
                               bool CalledDirectly) {
  Function Copy{.Name = copyOrEmpty(Descriptor.name),
                .Signature = copyOrEmpty(Descriptor.signature),
                .File = copyOrEmpty(Descriptor.file),
                .Line = Descriptor.line,
                .Role = Descriptor.role};
  Key Identity{Copy.Name, Copy.Signature, Copy.File, Copy.Line, Copy.Role};
  auto Found = Indices.find(Identity);
  if (Found == Indices.end()) {
    Functions.push_back(std::move(Copy));
    Found = Indices.emplace(std::move(Identity), Functions.size() - 1).first;
  }

  Function &Known = Functions[Found->second];
  if (Known.Symbol.empty())
    Known.Symbol = copyOrEmpty(Descriptor.symbol);
  if (Known.Skipped.empty())
    Known.Skipped = copyOrEmpty(Descriptor.skipped);
  Known.CalledDirectly |= CalledDirectly;
  return Found->second;
}

void FunctionTable::forgetSkips() {
  for (Function &Known : Functions) {
    Known.Skipped.clear();
    Known.CalledDirectly = false;
  }
}

} // namespace jitscope::runtime
