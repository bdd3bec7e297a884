// Timeouts that jump out of a signal handler, and a main that ends with
// pthread_exit, neither hang the program nor lose its profile.
// RUN: env JITSCOPE_OPTIONS=min-size=0 %clang %s %profiled -o %t
// RUN: env JITSCOPE_OUTPUT=%t.jitscope timeout -s KILL 100 %t
// RUN: %calls %t.jitscope | FileCheck %s --match-full-lines

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <unistd.h>

static sigjmp_buf Target;

static void giveUp(int Signal) { siglongjmp(Target, Signal); }

static void step(void) {}

// The first calls are timed, so the first signals mostly land in the runtime.
static void spin(void) {
  for (int I = 0; I < 100000000; ++I)
    step();
}

static void afterwards(void) {}

int main(void) {
  signal(SIGALRM, giveUp);
  for (volatile int Round = 0; Round < 200; ++Round)
    if (sigsetjmp(Target, 1) == 0) {
      ualarm(20, 0);
      spin();
    }
  for (int I = 0; I < 5000; ++I)
    afterwards();
  pthread_exit(NULL);
}

// CHECK: main > afterwards: 5000
