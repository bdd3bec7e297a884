; An exception of another type would pass this pad by, and so miss the exit. The
; pad itself must still not see it, as it does not check the selector.
; RUN: %opt -passes='jitscope<min-size=0>' -S %s | FileCheck %s

@_ZTIi = external constant ptr
@_ZTId = external constant ptr
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i64) nounwind
declare void @__cxa_throw(ptr, ptr, ptr) noreturn

; CHECK-LABEL: define i32 @catches_double(
; CHECK:       landingpad
; CHECK-NEXT:  cleanup
; CHECK-NEXT:  catch ptr @_ZTId
; CHECK:       jitscope.unmatched:
; CHECK-NEXT:  call void @__jitscope_exit
; CHECK-NEXT:  resume
define i32 @catches_double(ptr %type) personality ptr @__gxx_personality_v0 {
  %exception = call ptr @__cxa_allocate_exception(i64 8)
  invoke void @__cxa_throw(ptr %exception, ptr %type, ptr null) to label %never unwind label %pad
never:
  unreachable
pad:
  landingpad { ptr, i32 } catch ptr @_ZTId
  ret i32 3
}

define void @afterwards() {
  ret void
}

define i32 @main() noprofile personality ptr @__gxx_personality_v0 {
  %caught = call i32 @catches_double(ptr @_ZTId)
  invoke i32 @catches_double(ptr @_ZTIi) to label %wrong unwind label %pad
wrong:
  ret i32 100
pad:
  landingpad { ptr, i32 } catch ptr null
  call void @afterwards()
  ret i32 %caught
}
