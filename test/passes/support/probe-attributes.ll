; Probes must not stop a load from being hoisted, nor a callee from being inlined.
; The second rests on "call-inline-cost", which is internal to LLVM.
; RUN: %opt -passes='jitscope<min-size=0;blocks>,cgscc(inline),function(loop-mssa(licm))' \
; RUN:   -inline-threshold=5 -S %s | FileCheck %s

@limit = global i32 3

define i32 @get_limit() nounwind {
  %limit = load i32, ptr @limit
  ret i32 %limit
}

; CHECK-LABEL: define i32 @main(
; CHECK:       load i32, ptr @limit
; CHECK:       loop:
; CHECK-NOT:   {{@get_limit|@limit}}
; CHECK:       call i64 @__jitscope_enter
; CHECK-NOT:   {{@get_limit|@limit}}
; CHECK:       exit:
define i32 @main() nounwind {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %limit = call i32 @get_limit()
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %limit
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %next
}
