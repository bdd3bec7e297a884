//===- NativeLibraries.cpp - The work done at an address ------------------===//

#include "runtime/lines/NativeLibraries.h"

#include <cinttypes>
#include <cstdio>
#include <memory>

namespace jitscope::runtime {

/// Parts of files' names. The first that fits counts.
static constexpr std::pair<std::string_view, Work> Libraries[] = {
    {"libm.so", Work::Maths},
    {"libm-", Work::Maths},
    {"libmvec", Work::Maths},
    {"libsvml", Work::Maths},
    {"libimf", Work::Maths},
    {"libsleef", Work::Maths},
    {"blas", Work::Blas},
    {"lapack", Work::Blas},
    {"libmkl", Work::Blas},
    {"libblis", Work::Blas},
    {"_nrt_python", Work::Allocation}};

static Work classifyFile(std::string_view Path) {
  if (Path.empty() || Path.starts_with("[anon:"))
    return Work::Own;
  Path.remove_prefix(Path.rfind('/') + 1);
  for (auto [Part, Does] : Libraries)
    if (Path.find(Part) != std::string_view::npos)
      return Does;
  return Work::Other;
}

void NativeLibraries::readMappings() {
  Mappings.clear();
  std::unique_ptr<FILE, int (*)(FILE *)> File(fopen("/proc/self/maps", "re"),
                                              fclose);
  char Line[8192];
  while (File && fgets(Line, sizeof(Line), File.get())) {
    uintptr_t Start = 0, End = 0;
    char Access[5] = {};
    int PathAt = 0;
    // The kernel wrote these numbers, so they are in range.
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion)
    if (sscanf(Line, "%" SCNxPTR "-%" SCNxPTR " %4s %*s %*s %*s %n", &Start,
               &End, Access, &PathAt) == 3 &&
        Access[2] == 'x')
      Mappings[End] = {Start, classifyFile(Line + PathAt)};
  }
}

const NativeLibraries::Mapping *NativeLibraries::find(uintptr_t Address) const {
  auto Found = Mappings.upper_bound(Address);
  return Found != Mappings.end() && Found->second.Start <= Address
             ? &Found->second
             : nullptr;
}

Work NativeLibraries::classify(uintptr_t Address) {
  if (!find(Address))
    readMappings();
  const Mapping *Found = find(Address);
  return Found ? Found->Does : Work::Other;
}

} // namespace jitscope::runtime
