; An exception passes an exit probe, whether or not the function had a pad.
; RUN: %opt -passes='jitscope<min-size=0>' -S %s | FileCheck %s
; RUN: %opt -passes='jitscope<min-size=0;no-pads>' -S %s | FileCheck %s --check-prefix=NO-PADS
; NO-PADS-NOT: jitscope.pad

@_ZTIi = external constant ptr
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i64) nounwind
declare void @__cxa_throw(ptr, ptr, ptr) noreturn

; CHECK-LABEL: define void @thrower() {{.*}} personality ptr @__gxx_personality_v0
; CHECK:       call ptr @__cxa_allocate_exception
; CHECK:       invoke void @__cxa_throw
; CHECK:       jitscope.pad:
; CHECK:       call void @__jitscope_exit
; CHECK-NEXT:  resume
define void @thrower() {
  %exception = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %exception, ptr @_ZTIi, ptr null)
  unreachable
}

define void @destructor() nounwind {
  ret void
}

; CHECK-LABEL: define void @cleans_up(
; CHECK:       call void @__jitscope_resume
; CHECK-NEXT:  call void @destructor
; CHECK-NEXT:  call void @__jitscope_exit
; CHECK-NEXT:  resume
define void @cleans_up() personality ptr @__gxx_personality_v0 {
  invoke void @thrower() to label %done unwind label %pad
done:
  ret void
pad:
  %exception = landingpad { ptr, i32 } cleanup
  call void @destructor()
  resume { ptr, i32 } %exception
}

; Often enough that the calls stop being timed.
define i32 @main() personality ptr @__gxx_personality_v0 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %pad ]
  invoke void @cleans_up() to label %exit unwind label %pad
pad:
  landingpad { ptr, i32 } catch ptr null
  call void @destructor()
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 5000
  br i1 %done, label %exit, label %loop
exit:
  ret i32 0
}
