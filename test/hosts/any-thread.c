// Threads start, stop, save and annotate each other's recordings, in an order
// that seeds decide. ThreadSanitizer finds nothing, and what is saved is whole.
// RUN: rm -rf %t && mkdir %t
// RUN: %cxx -x c -fsanitize=thread -I%include %s %sanitized_runtime -o %t/main
// RUN: cd %t && setarch -R ./main
// RUN: jitscope report %t/saved.jitscope | FileCheck %s

// CHECK: Wall time

#include "jitscope/recorder.h"
#include "jitscope/regions.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { ThreadCount = 4, SlotCount = 3, Steps = 500 };

// A slot keeps its handle after a stop, so other threads go on using it.
static _Atomic(jitscope_recording *) Slots[SlotCount];

static void save(jitscope_recording *Recording) {
  char *Snapshot = jitscope_snapshot(Recording);
  if (Snapshot && jitscope_write(Snapshot, "saved.jitscope") != 0)
    abort();
  jitscope_free(Snapshot);
}

static void takeStep(unsigned *Seed) {
  _Atomic(jitscope_recording *) *Slot = &Slots[rand_r(Seed) % SlotCount];
  switch (rand_r(Seed) % 8) {
  case 0:
    jitscope_stop(atomic_exchange(Slot, jitscope_start()));
    break;
  case 1:
    jitscope_stop(*Slot);
    break;
  case 2:
    save(*Slot);
    break;
  case 3:
    jitscope_warn(*Slot, "a warning");
    break;
  case 4:
    jitscope_keep_timeline(*Slot, 1 << 14);
    break;
  case 5:
    jitscope_keep_saved(*Slot, rand_r(Seed) % 2 ? "kept.jitscope" : NULL);
    break;
  default:
    jitscope_region_end(jitscope_region_begin("work", NULL));
  }
}

static void *mix(void *Seed) {
  for (int I = 0; I < Steps; ++I) {
    // Its span may outlast the timeline that it is on.
    jitscope_token Token = jitscope_region_begin("step", NULL);
    takeStep(Seed);
    jitscope_region_end(Token);
  }
  return NULL;
}

int main(void) {
  Slots[0] = jitscope_start();
  pthread_t Threads[ThreadCount];
  unsigned Seeds[ThreadCount];
  for (int I = 0; I < ThreadCount; ++I) {
    Seeds[I] = I;
    pthread_create(&Threads[I], NULL, mix, &Seeds[I]);
  }
  for (int I = 0; I < ThreadCount; ++I)
    pthread_join(Threads[I], NULL);
  return 0;
}
