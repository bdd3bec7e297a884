; A counter goes after a block's phis and its pad. The blocks are the user's own,
; not those that probes add, and one that never ran reads 0.
; RUN: %opt -passes='jitscope<blocks>' -S %s | FileCheck %s
; RUN: %opt -passes='jitscope<blocks>,jitscope-lower' -S %s | FileCheck %s --check-prefix=LOWERED

declare i32 @__gxx_personality_v0(...)
declare i32 @getpid()

; CHECK:       @__jitscope_blocks = {{.*}}, i64 5 }
; CHECK-LABEL: define i32 @main(
; CHECK:       [[COUNTERS:%.+]] = call ptr @__jitscope_counters(ptr @__jitscope_blocks)
; CHECK-NEXT:  call void @__jitscope_count(ptr [[COUNTERS]], i64 0)
; CHECK:       %i = phi
; CHECK-NEXT:  call void @__jitscope_count(ptr [[COUNTERS]], i64 1)
; CHECK:       cleanup
; CHECK-NEXT:  call void @__jitscope_resume
; CHECK-NEXT:  call void @__jitscope_count(ptr [[COUNTERS]], i64 3)

; LOWERED:      %i = phi
; LOWERED-NEXT: [[COUNTER:%.+]] = getelementptr inbounds i64, ptr %jitscope.counters, i64 1
; LOWERED-NEXT: load atomic i64, ptr [[COUNTER]] monotonic, align 8, !nosanitize
define i32 @main() personality ptr @__gxx_personality_v0 {
entry:
  call i32 @getpid()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %2 ]
  invoke i32 @getpid() to label %2 unwind label %pad
2:
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 7
  br i1 %done, label %exit, label %loop
pad:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
exit:
  ret i32 0
}
