//===- Layout.cpp - Where CPython keeps its stacks ------------------------===//

#include "runtime/python/Layout.h"

namespace jitscope::runtime::python {

// clang-format off
static constexpr Layout Layouts[] = {
    //   thread          frame                  code                          string
    {10, {176, 24, -1}, {32, 96, 24,  0, 352}, {36, 40, 104, 112, 120,   0}, {48, 72}},
    {11, {152, 56,  8}, {32, 56, 48, 69,  72}, {48, 72, 112, 128, 136, 184}, {48, 72}},
    {12, {136, 56,  0}, { 0, 56,  8, 70,  72}, {48, 68, 112, 128, 136, 192}, {40, 56}},
    {13, {152, 72, -1}, { 0, 56,  8, 70,  72}, {48, 68, 112, 128, 136, 200}, {40, 56}},
    {14, {152, 72, -1}, { 0, 56,  8, 74,  80}, {48, 68, 112, 128, 136, 208}, {40, 56}},
};
// clang-format on

const Layout *Layout::find(unsigned MinorVersion) {
  for (const Layout &Each : Layouts)
    if (Each.MinorVersion == MinorVersion)
      return &Each;
  return nullptr;
}

} // namespace jitscope::runtime::python
