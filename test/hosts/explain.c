// Why the loops of a C program are slow, on ORC.
// RUN: %clang -O2 -gline-tables-only -S -emit-llvm %s -o %t.ll
// RUN: jitscope run --explain --quiet -o %t.jitscope %t.ll
// RUN: jitscope report %t.jitscope --view findings --format csv > %t.csv
// RUN: FileCheck %s < %t.csv
// RUN: not grep mended %t.csv
// RUN: jitscope report %t.jitscope --view loops --filter 'mended*' --format csv \
// RUN:   | FileCheck %s --check-prefix=LOOPS
// RUN: jitscope report %t.jitscope --view assembly --filter sum \
// RUN:   | FileCheck %s --check-prefix=ASSEMBLY

// RUN: not %opt -passes='jitscope<explain>' %t.ll 2>&1 | FileCheck %s --check-prefix=PLUGIN
// PLUGIN: explain needs a JIT

#include <stdlib.h>
#include <time.h>

// NOLINTBEGIN(misc-use-internal-linkage): a section is found by a global
// symbol.
#define KERNEL __attribute__((noinline)) void
enum { Side = 1024, Size = 4096 };
float Grid[Side][Side], In[Size], Out[Size];
float *volatile Escaped;

KERNEL sum(int Count) {
  float Total = 0;
  for (int I = 0; I < Count; ++I)
    // CHECK-DAG: reduction_order,sum,{{.*}}#pragma clang fp{{.*}}explain.c,[[@LINE+2]]
    // ASSEMBLY: {{[0-9]+ +Total \+= In}}
    Total += In[I] * In[I];
  Out[0] = Total;
}

KERNEL mendedSum(int Count) {
  float Total = 0;
  // LOOPS-DAG: explain.c,[[@LINE+1]],{{[0-9]+,[0-9]+,true,[a-z]+,(1|0\.9)}}
  for (int I = 0; I < Count; ++I) {
#pragma clang fp reassociate(on)
    Total += In[I] * In[I];
  }
  Out[0] = Total;
}

KERNEL scale(int Count) {
  for (int I = 0; I < Count; ++I)
    // CHECK-DAG: mixed_precision,scale,{{.*}}0.5f{{.*}}explain.c,[[@LINE+1]]
    Out[I] = (float)((In[I] * 0.3) + 0.1);
}

KERNEL mendedScale(int Count) {
  for (int I = 0; I < Count; ++I)
    Out[I] = (In[I] * 0.3F) + 0.1F;
}

KERNEL walk(int Count) {
  for (int Column = 0; Column < Count / 4; ++Column)
    for (int Row = 0; Row < Count / 4; ++Row)
      // CHECK-DAG: strided_access,walk,{{.*}}explain.c,[[@LINE+1]]
      Grid[Row][Column] *= 3;
}

KERNEL mendedWalk(int Count) {
  for (int Row = 0; Row < Count / 4; ++Row)
    for (int Column = 0; Column < Count / 4; ++Column)
      Grid[Row][Column] *= 3;
}

KERNEL allocate(int Count) {
  for (int I = 0; I < Count; ++I) {
    // CHECK-DAG: allocation_in_loop,allocate,{{.*}}explain.c,[[@LINE+1]]
    Escaped = malloc(sizeof(float) * Count);
    free(Escaped);
  }
}
// NOLINTEND(misc-use-internal-linkage)

int main(void) {
  void (*volatile Kernels[])(int) = {sum,  mendedSum,  scale,   mendedScale,
                                     walk, mendedWalk, allocate};
  for (size_t I = 0; I < sizeof(Kernels) / sizeof(*Kernels); ++I)
    for (clock_t End = clock() + (CLOCKS_PER_SEC / 3); clock() < End;)
      for (int Round = 0; Round < 20; ++Round)
        Kernels[I](Size);
  return 0;
}
