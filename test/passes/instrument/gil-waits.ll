; A call that takes Python's lock gets one pair of probes, which stay calls.
; RUN: %opt -passes='jitscope<exclude=skipped>,jitscope,jitscope-lower' -S %s | FileCheck %s

declare i32 @usleep(i32) nounwind "jitscope-takes-gil"

; CHECK-LABEL: define void @skipped(
; CHECK-NEXT:  call i32 @usleep
define void @skipped() nounwind {
  call i32 @usleep(i32 0)
  ret void
}

; CHECK-LABEL: define i32 @tail(
; CHECK-NOT:   gil_wait
; CHECK:       musttail call i32 @usleep
; CHECK-NEXT:  ret
define i32 @tail(i32 %time) nounwind {
  %result = musttail call i32 @usleep(i32 %time)
  ret i32 %result
}

; CHECK-LABEL: define i32 @main(
; CHECK-NOT:   gil_wait
; CHECK:       [[TOKEN:%.*]] = call i64 @__jitscope_enter(ptr @__jitscope_gil_wait)
; CHECK-NEXT:  call i32 @usleep
; CHECK-NEXT:  call void @__jitscope_exit(i64 [[TOKEN]])
; CHECK-NEXT:  call void @skipped
define i32 @main() nounwind {
  call i32 @usleep(i32 1000)
  call void @skipped()
  call i32 @tail(i32 0)
  ret i32 0
}
