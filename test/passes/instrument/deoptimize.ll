; A deoptimisation must stay a call, directly before its return.
; RUN: %opt -passes='jitscope<min-size=0>' -S %s | FileCheck %s

declare i32 @llvm.experimental.deoptimize.i32(...)
declare void @exit(i32)

; CHECK-LABEL: define i32 @guarded(
; CHECK:       call void @__jitscope_exit
; CHECK-NEXT:  call i32 (...) @llvm.experimental.deoptimize.i32()
; CHECK-NEXT:  ret i32
define i32 @guarded() {
  %result = call i32 (...) @llvm.experimental.deoptimize.i32() [ "deopt"() ]
  ret i32 %result
}

define void @__llvm_deoptimize() {
  call void @exit(i32 9)
  unreachable
}

define i32 @main() {
  %result = call i32 @guarded()
  ret i32 %result
}
