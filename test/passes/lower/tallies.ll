; An inlined call gets a counter, and a loop that always makes it gets a copy
; without its probes.
; RUN: %opt -passes='jitscope<min-size=0>,always-inline,jitscope-lower,verify' -S %s \
; RUN:   | FileCheck %s

; CHECK-LABEL: define i32 @main(
; CHECK:       call ptr @__jitscope_tally_slow(
; CHECK:       br i1 %{{.+}}, label %loop.tallied
; CHECK:       {{^}}loop.tallied:
; CHECK-NEXT:  %jitscope.trips = phi i64
; CHECK-NOT:   {{store|call}}
; CHECK:       br i1 %done.tallied
define i32 @main() nounwind {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = call i32 @leaf(i32 %i)
  %done = icmp eq i32 %next, 5000
  br i1 %done, label %exit, label %loop
exit:
  ret i32 0
}

define internal i32 @leaf(i32 %x) alwaysinline nounwind {
  %result = add i32 %x, 1
  ret i32 %result
}

; What a callee calls would look for the callee's node, so its probes must run.
; CHECK-LABEL: define void @leads_elsewhere(
; CHECK-NOT:   tall
; CHECK:       ret void
define void @leads_elsewhere(ptr %unknown) nounwind {
  call void @forwards(ptr %unknown)
  ret void
}

define internal void @forwards(ptr %unknown) alwaysinline nounwind {
  call void %unknown() nounwind
  ret void
}
