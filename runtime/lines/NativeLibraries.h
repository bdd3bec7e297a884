//===- NativeLibraries.h - The work done at an address ----------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_NATIVELIBRARIES_H
#define JITSCOPE_RUNTIME_NATIVELIBRARIES_H

#include "schema/Work.h"

#include <map>

namespace jitscope::runtime {

/// Goes by the name of the file that is mapped at an address. dladdr would wait
/// for the loader's lock, whose holder may be waiting for us.
class NativeLibraries {
public:
  /// Own for jitted code, which is in no file.
  Work classify(uintptr_t Address);

private:
  struct Mapping {
    uintptr_t Start;
    Work Does;
  };

  const Mapping *find(uintptr_t Address) const;
  void readMappings();

  /// The executable ones, by their ends.
  std::map<uintptr_t, Mapping> Mappings;
};

} // namespace jitscope::runtime

#endif
