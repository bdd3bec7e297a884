; The body is only a copy, which is never emitted.
; RUN: %opt -passes='jitscope<min-size=0>' -S %s | FileCheck %s

; CHECK-NOT:   c"abs\00"
; CHECK-LABEL: define available_externally i32 @abs(
; CHECK-NEXT:  call i32 @llvm.abs
define available_externally i32 @abs(i32 %x) {
  %result = call i32 @llvm.abs.i32(i32 %x, i1 false)
  ret i32 %result
}

define i32 @main() {
  %result = call i32 @abs(i32 -6)
  ret i32 %result
}
