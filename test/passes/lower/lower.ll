; RUN: %opt -passes='jitscope<min-size=0>,jitscope-lower' -S %s | FileCheck %s
; Other targets keep the calls.
; RUN: %opt -mtriple=riscv64-unknown-linux-gnu -passes='jitscope<min-size=0>,jitscope-lower' -S %s \
; RUN:   | FileCheck %s --check-prefix=CALLS
; CALLS: call i64 @__jitscope_enter(

; CHECK: [[LEAF:@__jitscope_function[.0-9]*]] = {{.*}} { i64 [[ID:-?[0-9]+]],

; CHECK-LABEL: define void @leaf(
; CHECK-NEXT:  [[OFFSET:%.+]] = load i64, ptr @__jitscope_slot_offset
; CHECK-NEXT:  [[THREAD:%.+]] = call ptr @llvm.thread.pointer
; CHECK-NEXT:  [[SLOT:%.+]] = getelementptr i8, ptr [[THREAD]], i64 [[OFFSET]]
; CHECK-NEXT:  [[CALLER:%.+]] = load ptr, ptr [[SLOT]]
; CHECK:       and i64 %{{.+}}, [[ID]]
; CHECK:       icmp eq i64 %{{.+}}, [[ID]]
; CHECK:       jitscope.fast:
; CHECK-NOT:   call
; CHECK:       add i64 %{{.+}}, 1
; CHECK:       [[SAME:%.+]] = getelementptr i8, ptr %{{.+}}, i64 %
; CHECK-NOT:   call
; CHECK:       store atomic volatile ptr %{{.+}}, ptr [[SAME]] monotonic
; CHECK-NEXT:  ptrtoint ptr [[CALLER]] to i64
; CHECK:       jitscope.slow:
; CHECK-NEXT:  call i64 @__jitscope_enter_slow(ptr [[LEAF]])
; CHECK:       [[TOKEN:%.+]] = phi i64
; CHECK-NEXT:  and i64 [[TOKEN]], 1
; CHECK:       [[BACK:%.+]] = inttoptr i64 [[TOKEN]] to ptr
; CHECK:       store atomic volatile ptr [[BACK]]
; CHECK:       call void @__jitscope_exit_slow(i64 [[TOKEN]])
; CHECK-NOT:   @__jitscope_enter(
define void @leaf() {
  ret void
}

define void @other() {
  call void @leaf()
  ret void
}

; Enough calls that they leave the runtime for the fast path.
define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @leaf()
  call void @other()
  call void @leaf()
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 1000000
  br i1 %done, label %exit, label %loop
exit:
  ret i32 0
}
