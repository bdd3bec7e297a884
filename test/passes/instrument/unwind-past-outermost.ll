; Here main stands for a host that the pass never saw. No token survives in it.
; RUN: %opt -passes='jitscope<min-size=0>' -S %s | FileCheck %s

@target = global [64 x i64] zeroinitializer
@_ZTIi = external constant ptr
declare i32 @_setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32) noreturn nounwind
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i64) nounwind
declare void @__cxa_throw(ptr, ptr, ptr) noreturn

define void @jumper() {
  call void @longjmp(ptr @target, i32 1)
  unreachable
}

define void @thrower() {
  %exception = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %exception, ptr @_ZTIi, ptr null)
  unreachable
}

; CHECK-LABEL: define void @outermost(
; CHECK:       invoke void %leave()
define void @outermost(ptr %leave) {
  call void %leave()
  unreachable
}

define void @afterwards() {
  ret void
}

; CHECK-LABEL: define i32 @main(
; CHECK-NOT:   jitscope
; CHECK:       ret i32 0
define i32 @main() "jitscope-probed" personality ptr @__gxx_personality_v0 {
  %returns = call i32 @_setjmp(ptr @target)
  %first = icmp eq i32 %returns, 0
  br i1 %first, label %jump, label %throw
jump:
  call void @outermost(ptr @jumper)
  unreachable
throw:
  call void @afterwards()
  invoke void @outermost(ptr @thrower) to label %jump unwind label %pad
pad:
  landingpad { ptr, i32 } catch ptr null
  call void @afterwards()
  ret i32 0
}
