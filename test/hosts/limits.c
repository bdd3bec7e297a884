// Far more functions, depth and threads than real programs have, and then more
// depth than the tree takes.
//
// RUN: %clang -O1 -pthread -I%include %s %linked -o %t
// RUN: env JITSCOPE_OUTPUT=%t.out %t
// RUN: jitscope report %t.out --view functions --filter 'generated*' \
// RUN:   | grep -c ' 1 .* generated' | FileCheck %s --check-prefix=FUNCTIONS
// RUN: jitscope report %t.out --view functions --sort calls --top 3 \
// RUN:   | FileCheck %s
//
// The records of ended threads are used again.
// RUN: grep -c '"type":"thread"' %t.out | FileCheck %s --check-prefix=THREADS

#include "jitscope/regions.h"

#include <pthread.h>
#include <stdio.h>
#include <sys/resource.h>

enum { Many = 100000, Threads = 10000, Levels = 20000 };

static jitscope_token Tokens[Many];

static void *visit(void *Unused) {
  jitscope_region_end(jitscope_region_begin("brief", NULL));
  return Unused;
}

static void nest(const char *Format, int Depth) {
  char Name[32];
  for (int I = 0; I < Depth; ++I) {
    snprintf(Name, sizeof(Name), Format, I);
    Tokens[I] = jitscope_region_begin(Name, NULL);
  }
  while (Depth-- > 0)
    jitscope_region_end(Tokens[Depth]);
}

int main(void) {
  for (int I = 0; I < Many; ++I) {
    char Name[32];
    snprintf(Name, sizeof(Name), "generated%d", I);
    nest(Name, 1);
  }
  nest("recursive", Many);
  for (int I = 0; I < Threads; ++I) {
    pthread_t Thread;
    if (pthread_create(&Thread, NULL, visit, NULL) ||
        pthread_join(Thread, NULL))
      return 1;
  }
  nest("level%d", Levels);

  struct rusage Usage;
  getrusage(RUSAGE_SELF, &Usage);
  return Usage.ru_maxrss > 400L * 1024;
}

// FUNCTIONS: {{^}}100000{{$}}
// THREADS: {{^}}1025{{$}}
// CHECK:      100,000 {{.*}} recursive
// CHECK-NEXT:  10,000 {{.*}} brief
// CHECK-NEXT:   3,616 (overflow)
// CHECK: warning: calls past the limits on depth, nodes or functions: 3616
