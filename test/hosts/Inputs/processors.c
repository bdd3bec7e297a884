// Hot calls on two threads, and then a wait. Prints bounds on its time.

#include <pthread.h>
#include <stdio.h>
#include <time.h>

static long readNs(void) {
  struct timespec Time;
  clock_gettime(CLOCK_MONOTONIC, &Time);
  return (Time.tv_sec * 1000000000) + Time.tv_nsec;
}

static void leaf(void) {}

static void *work(void *Unused) {
  for (int I = 0; I < 100000; ++I)
    leaf();
  return Unused;
}

static void nap(void) {
  for (long End = readNs() + 100000; readNs() < End;)
    ;
}

int main(void) {
  pthread_t Other;
  pthread_create(&Other, 0, work, 0);
  work(0);
  pthread_join(Other, 0);

  long Start = readNs();
  for (int I = 0; I < 500; ++I)
    nap();
  printf("%d %ld\n", 500 * 100000, readNs() - Start);
  return 0;
}
