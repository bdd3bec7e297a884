; No JIT can link a thread_local, yet each thread must have its own tree.
; RUN: %opt -passes='jitscope<min-size=0>,jitscope-lower' -S %s \
; RUN:   | FileCheck %s --implicit-check-not=thread_local

; CHECK: @__jitscope_slot_offset = external global i64

declare i32 @pthread_create(ptr, ptr, ptr, ptr) nounwind
declare i32 @pthread_join(i64, ptr) nounwind

define ptr @worker(ptr %unused) {
  ret ptr null
}

define i32 @main() {
  %slot = alloca i64
  call i32 @pthread_create(ptr %slot, ptr null, ptr @worker, ptr null)
  %thread = load i64, ptr %slot
  call i32 @pthread_join(i64 %thread, ptr null)
  call ptr @worker(ptr null)
  ret i32 0
}
