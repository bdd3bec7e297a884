// C++ through clang's own pipelines, with exceptions, templates and
// destructors.
// RUN: %clangxx -O0 %s %profiled -o %t.O0
// RUN: %clangxx -O2 %s %profiled -o %t.O2
// RUN: env JITSCOPE_OUTPUT=%t.jitscope %t.O0
// RUN: %calls %t.jitscope | FileCheck %s --match-full-lines
// RUN: env JITSCOPE_OUTPUT=%t.jitscope %t.O2
// RUN: %calls %t.jitscope | FileCheck %s --match-full-lines

// RUN: env JITSCOPE_OPTIONS='exclude=*;include=shapes::check*' %clangxx %s %profiled -o %t
// RUN: env JITSCOPE_OUTPUT=%t.jitscope %t
// RUN: jitscope report %t.jitscope --view tree | FileCheck %s --check-prefix=CHOSEN
// CHOSEN-DAG: 3,000 shapes::check<int>(int)
// CHOSEN-DAG: 1 shapes::check<double>(double)

// RUN: env JITSCOPE_OPTIONS=bloks not %clangxx %s %profiled -o %t 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: error: JITSCOPE_OPTIONS: unknown option 'bloks'; the options are min-size=N

#include <cstdio>

// NOLINTBEGIN(misc-use-internal-linkage): the optimiser could change those.
namespace shapes {
struct Guard {
  [[gnu::noinline]] ~Guard() { fflush(stdout); }
};

template <typename T> [[gnu::noinline]] void check(T Side) {
  if (Side < 0)
    throw 1;
}

[[gnu::noinline]] void measure(int Side) {
  Guard Flusher;
  check(Side);
}
} // namespace shapes
// NOLINTEND(misc-use-internal-linkage)

int main(int Count, char **) {
  int Failures = 0;
  try {
    for (int I = 0; I < 3000; ++I) {
      try {
        shapes::measure(I % 3 ? I : -1);
      } catch (int) {
        ++Failures;
      }
    }
    shapes::check(double(-Count));
  } catch (int) {
    return Failures != 1000;
  }
  return 1;
}

// CHECK:      tree:
// CHECK-NEXT: main: 1
// CHECK-NEXT: main > shapes::check<double>: 1
// CHECK-NEXT: main > shapes::measure: 3000
// CHECK-NEXT: main > shapes::measure > shapes::Guard::~Guard: 3000
// CHECK-NEXT: main > shapes::measure > shapes::check<int>: 3000
// CHECK-NOT:  warning:{{.*}}
