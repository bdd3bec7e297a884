; A coroutine gets no probes until it is split, and then each piece gets its own.
; RUN: %opt -passes='jitscope<min-size=0>' -pass-remarks-missed=jitscope -S %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=WHOLE
; RUN: %opt -passes='jitscope<min-size=0>,coro-early,cgscc(coro-split),coro-cleanup,jitscope<min-size=0>' -S %s \
; RUN:   | FileCheck %s --check-prefix=SPLIT

; WHOLE:       remark: {{.*}} counter is skipped: coroutine not yet split
; WHOLE-LABEL: define ptr @counter(
; WHOLE-NOT:   __jitscope
; WHOLE:       ret ptr
; SPLIT-LABEL: define {{.*}} @counter.resume(
; SPLIT:       call i64 @__jitscope_enter

@frame = global [16 x i64] zeroinitializer

define ptr @counter() presplitcoroutine {
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %handle = call ptr @llvm.coro.begin(token %id, ptr @frame)
  br label %loop
loop:
  %state = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %state, label %leave [ i8 0, label %loop ]
leave:
  ret ptr %handle
}

define i32 @main() {
  %handle = call ptr @counter()
  call void @llvm.coro.resume(ptr %handle)
  call void @llvm.coro.resume(ptr %handle)
  ret i32 0
}
