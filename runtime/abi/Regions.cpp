//===- Regions.cpp - The C ABI of regions.h -------------------------------===//

#include "jitscope/regions.h"
#include "runtime/process/Thread.h"
#include "runtime/recording/AutomaticRecording.h"

#include <string_view>

using namespace jitscope::runtime;

/// FNV-1a, with the terminator, so that "ab", "c" is not "a", "bc".
static uint64_t addToHash(uint64_t Hash, const char *Text) {
  constexpr uint64_t Prime = 0x100000001B3;
  for (char Byte : std::string_view(Text ? Text : ""))
    Hash = (Hash ^ uint8_t(Byte)) * Prime;
  return Hash * Prime;
}

jitscope_token jitscope_region_begin(const char *Name,
                                     const char *Label) noexcept {
  if (!Locals.Recorded && !Locals.Unavailable)
    startRecordingIfFirst();
  uint64_t Hash = addToHash(addToHash(0xCBF29CE484222325, Name), Label);
  // Tables use the low bits, which the hash mixes least. No id is 0.
  jitscope_function Described{.id = (Hash ^ (Hash >> 32)) | (1ULL << 63),
                              .name = Name,
                              .signature = Label,
                              .role = JITSCOPE_ROLE_REGION};
  return __jitscope_enter(&Described);
}

void jitscope_region_end(jitscope_token Token) noexcept {
  __jitscope_exit(Token);
}
