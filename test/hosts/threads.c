// Eight threads lose no call and no block, and ThreadSanitizer finds nothing in
// the runtime, although snapshots are taken while they run.
// RUN: env JITSCOPE_OPTIONS='min-size=0;blocks' %clang -I%include -fno-discard-value-names %s %profiled -o %t
// RUN: env JITSCOPE_OUTPUT=%t.jitscope %t
// RUN: %calls %t.jitscope | FileCheck %s --match-full-lines

// Unlowered, so that every access is the runtime's own, and is checked.
// RUN: %clang -I%include -fno-discard-value-names -fsanitize=thread -S -emit-llvm %s -o %t.ll
// RUN: %opt -passes='jitscope<min-size=0;blocks;exclude=tsan*>' %t.ll -o %t.bc
// RUN: %clang -c -fPIE %t.bc -o %t.o
// RUN: %cxx -fsanitize=thread %t.o %sanitized_runtime -o %t.tsan
// RUN: env JITSCOPE_OUTPUT=%t.jitscope setarch -R %t.tsan
// RUN: %calls %t.jitscope | FileCheck %s --match-full-lines

#include "jitscope/recorder.h"

#include <pthread.h>

static int isOdd(int N) {
  if (N % 2)
    return 1;
  return 0;
}

static void *work(void *Unused) {
  static const jitscope_function Compiled = {.name = "compiled"};
  jitscope_compile_begin(&Compiled, 0, "parse");
  jitscope_compile_end(JITSCOPE_CACHE_OFF, 0, 0);
  for (int I = 0; I < 200000; ++I)
    isOdd(I);
  return Unused;
}

int main(void) {
  pthread_t Threads[8];
  for (int I = 0; I < 8; ++I)
    pthread_create(&Threads[I], 0, work, 0);
  for (int I = 0; I < 50; ++I) {
    jitscope_recording *Watcher = jitscope_start();
    jitscope_free(jitscope_snapshot(Watcher));
    jitscope_stop(Watcher);
  }
  for (int I = 0; I < 8; ++I)
    pthread_join(Threads[I], 0);
  return 0;
}

// CHECK:      work: 8
// CHECK-NEXT: work > isOdd: 1600000
// CHECK:      block isOdd entry: 1600000
// CHECK-NEXT: block isOdd if.then: 800000
// CHECK-NEXT: block isOdd if.end: 800000
// CHECK:      block work for.cond: 1600008
