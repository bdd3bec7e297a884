// The option perf lists ORC's functions in perf's map, and their lines in its
// dump.
// RUN: rm -rf %t && mkdir %t
// RUN: %clang -O2 -gline-tables-only -S -emit-llvm %s -o %t/perf.ll
// RUN: env JITDUMPDIR=%t jitscope run --perf --quiet -o %t/profile %t/perf.ll | FileCheck %s
// RUN: grep -a -q 'hosts/perf.c' %t/jit-*.dump

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(void) {
  char Path[64], Line[256];
  snprintf(Path, sizeof(Path), "/tmp/perf-%d.map", getpid());
  FILE *Map = fopen(Path, "r");
  if (!Map)
    return 1;
  unlink(Path);
  // CHECK: I am {{[0-9a-f]+}} {{[0-9a-f]+}} main()
  while (fgets(Line, sizeof(Line), Map))
    if (strtoull(Line, NULL, 16) == (uintptr_t)main)
      printf("I am %s", Line);
  return fclose(Map);
}
