// Probes keep errno, a forked child leaves its parent's profile alone, and a
// thread's last destructors are counted or reported, never a crash.
// RUN: env JITSCOPE_OPTIONS=min-size=0 %clang %s %profiled -o %t
// RUN: env JITSCOPE_OUTPUT=%t.jitscope %t | FileCheck %s --check-prefix=OUTPUT
// RUN: %calls %t.jitscope | FileCheck %s --match-full-lines

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void fail(void) { errno = EDOM; }

static void destroy(void *Value) { free(Value); }

static void *work(void *Key) {
  pthread_setspecific(*(pthread_key_t *)Key, malloc(1));
  return NULL;
}

int main(void) {
  for (int I = 0; I < 5000; ++I) {
    errno = 0;
    fail();
    if (errno != EDOM)
      return 1;
  }

  pthread_key_t Key;
  pthread_t Thread;
  pthread_key_create(&Key, destroy);
  pthread_create(&Thread, NULL, work, &Key);
  pthread_join(Thread, NULL);

  // The child ends last, and FileCheck waits for it.
  int Pipe[2];
  if (pipe(Pipe) != 0 || fork() != 0)
    return 0;
  close(Pipe[1]);
  char Byte;
  if (read(Pipe[0], &Byte, 1) == 0)
    fail();
  puts("child done");
  return 0;
}

// OUTPUT: child done

// CHECK:      main: 1
// CHECK-NEXT: main > fail: 5000
// CHECK-NEXT: work: 1
// CHECK-NEXT: warning: calls that could not be recorded: 1; {{.*}}
