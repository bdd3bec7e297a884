; A cycle with two ways in is no loop to LLVM. A call in it runs several times
; in one iteration of the loop around it, so its count must stay where it is.
; RUN: %opt -passes='jitscope<min-size=0>,always-inline,jitscope-lower,verify' -S %s \
; RUN:   | FileCheck %s

; CHECK:     call ptr @__jitscope_tally_slow(
; CHECK-NOT: jitscope.trips
define i32 @main() nounwind {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %is_odd = trunc i32 %i to i1
  br i1 %is_odd, label %calls, label %goes_round
goes_round:
  %so_far = phi i32 [ 0, %loop ], [ %more, %calls ]
  br label %calls
calls:
  %made = phi i32 [ 0, %loop ], [ %so_far, %goes_round ]
  %more = call i32 @leaf(i32 %made)
  %is_enough = icmp eq i32 %more, 3
  br i1 %is_enough, label %latch, label %goes_round
latch:
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 5000
  br i1 %done, label %exit, label %loop
exit:
  ret i32 0
}

define internal i32 @leaf(i32 %x) alwaysinline nounwind {
  %result = add i32 %x, 1
  ret i32 %result
}
