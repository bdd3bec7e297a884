; The jump lands in the middle of a recursion, where a function's id alone could
; not tell how far to go back.
; RUN: %opt -passes='jitscope<min-size=0>' -S %s | FileCheck %s

@target = global [64 x i64] zeroinitializer
declare i32 @_setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32) noreturn nounwind

; CHECK-LABEL: define void @jumper(
; CHECK:       call void @__jitscope_exit_all()
; CHECK-NEXT:  call void @longjmp
define void @jumper() {
  call void @longjmp(ptr @target, i32 1)
  unreachable
}

define void @afterwards() {
  ret void
}

; CHECK-LABEL: define void @descend(
; CHECK:       [[SAVED:%.+]] = call i64 @jitscope_save_position()
; CHECK-NEXT:  call i32 @_setjmp
; CHECK-NEXT:  call void @jitscope_restore_position(i64 [[SAVED]])
define void @descend(i32 %depth) {
  %less = sub i32 %depth, 1
  switch i32 %depth, label %deeper [ i32 2, label %mark
                                     i32 0, label %jump ]
mark:
  %returns = call i32 @_setjmp(ptr @target)
  %first = icmp eq i32 %returns, 0
  br i1 %first, label %deeper, label %done
deeper:
  call void @descend(i32 %less)
  br label %done
jump:
  call void @jumper()
  unreachable
done:
  call void @afterwards()
  ret void
}

define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @descend(i32 3)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 5000
  br i1 %done, label %exit, label %loop
exit:
  call void @afterwards()
  ret i32 0
}
