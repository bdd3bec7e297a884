; An ordinary tail call stays inside its caller, unless it could go on for ever:
; then a frame for each call would overflow the stack, so a function that is
; already on the stack exits first.
; RUN: %opt -passes='jitscope<min-size=0>' -S %s | FileCheck %s

; CHECK-LABEL: define i32 @even(
; CHECK:       call i32 @__jitscope_is_reentered
; CHECK:       jitscope.tail:
; CHECK-NEXT:  call void @__jitscope_exit
; CHECK-NEXT:  [[RESULT:%.+]] = tail call i32 @odd
; CHECK-NEXT:  ret i32 [[RESULT]]
define i32 @even(i32 %n) nounwind {
entry:
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %done, label %more
more:
  %less = sub i32 %n, 1
  %answer = tail call i32 @odd(i32 %less)
  br label %done
done:
  %result = phi i32 [ 1, %entry ], [ %answer, %more ]
  ret i32 %result
}

define i32 @odd(i32 %n) nounwind {
  %less = sub i32 %n, 1
  %answer = tail call i32 @even(i32 %less)
  ret i32 %answer
}

; CHECK-LABEL: define i32 @main(
; CHECK:       tail call i32 @even
; CHECK-NEXT:  call void @__jitscope_exit
define i32 @main() nounwind {
  %answer = tail call i32 @even(i32 20000000)
  ret i32 %answer
}
