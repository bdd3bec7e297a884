// Lines of any IR with line tables, on ORC.
// RUN: %clang -O2 -gline-tables-only -S -emit-llvm %s -o %t.ll
// RUN: jitscope run --lines --quiet -o %t.jitscope %t.ll
// RUN: jitscope report %t.jitscope --view lines --top 2 --format csv | FileCheck %s
// RUN: jitscope report %t.jitscope --view tree --format csv | FileCheck %s --check-prefix=TREE

// With full debug information, and with a section for each function.
// RUN: %clang -O2 -g -DSECTION -S -emit-llvm %s -o %t.ll
// RUN: jitscope run --lines --quiet -o %t.jitscope %t.ll
// RUN: jitscope report %t.jitscope --view lines --top 2 --format csv | FileCheck %s

// RUN: %clang -O2 -S -emit-llvm %s -o %t.ll
// RUN: jitscope run --lines --quiet -o %t.jitscope %t.ll
// RUN: jitscope report %t.jitscope --view lines | FileCheck %s --check-prefix=NONE
// NONE: IR needs line tables

// RUN: not %opt -passes='jitscope<lines>' %t.ll 2>&1 | FileCheck %s --check-prefix=PLUGIN
// PLUGIN: lines needs a JIT

#include <stdlib.h>

static volatile double Sink;

static double parse(const char *Text) {
  // CHECK-DAG: lines.c,[[@LINE+1]],parse,{{[1-9].*}}return strtod(
  return strtod(Text, 0) * Sink;
}

// Not static, since a section is found by a global symbol.
void divide(int Count); // NOLINT(misc-use-internal-linkage)

#ifdef SECTION
__attribute__((section(".text.apart")))
#endif
__attribute__((noinline)) void divide(int Count) {
  double X = Sink;
  for (int I = 0; I < Count; ++I)
    // CHECK-DAG: lines.c,[[@LINE+1]],divide,{{[1-9].*}}X = 3 /
    X = 3 / (1 + (5 / (2 + (7 / (3 + X)))));
  Sink = X;
}

// TREE-DAG: main > divide,divide,(i32),1,
// TREE-DAG: main > parse,parse,,,0,{{[1-9]}}
int main(void) {
  divide(20000000);
  for (int I = 0; I < 3000000; ++I)
    Sink = parse("3.14159265358979e-5");
  return 0;
}
