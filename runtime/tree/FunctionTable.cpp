//===- FunctionTable.cpp - The runtime's copies of descriptors ------------===//

#include "runtime/tree/FunctionTable.h"

namespace jitscope::runtime {

static std::string copyWithinLimit(const char *Text) {
  std::string_view Whole = Text ? Text : "";
  if (Whole.size() <= FunctionTable::MaxTextBytes)
    return std::string(Whole);
  return std::string(Whole.substr(0, FunctionTable::MaxTextBytes)) + "... #" +
         std::to_string(std::hash<std::string_view>()(Whole));
}

Function Function::copy(const jitscope_function &Descriptor) {
  return {.Name = copyWithinLimit(Descriptor.name),
          .Signature = copyWithinLimit(Descriptor.signature),
          .Symbol = copyWithinLimit(Descriptor.symbol),
          .File = copyWithinLimit(Descriptor.file),
          .Skipped = copyWithinLimit(Descriptor.skipped),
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
