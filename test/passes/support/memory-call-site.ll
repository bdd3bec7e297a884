; The same attributes on calls, direct and indirect.
; RUN: %opt -passes='jitscope<include=callee;exclude=main>' -S %s | FileCheck %s

@pointer = global ptr @callee

define i32 @callee(i32 %x) noinline {
  ret i32 %x
}

; CHECK-LABEL: define i32 @main(
; CHECK:       call i32 @callee(i32 1) [[CALL:#[0-9]+]]
; CHECK:       call i32 %unknown(i32 1) [[CALL]]
; CHECK:       attributes [[CALL]] = { nounwind willreturn memory(inaccessiblemem: readwrite) }
define i32 @main() {
  %unknown = load volatile ptr, ptr @pointer
  call i32 @callee(i32 1) nounwind willreturn memory(none)
  call i32 %unknown(i32 1) nounwind willreturn memory(none)
  %result = call i32 @callee(i32 1) nounwind willreturn memory(none)
  ret i32 %result
}
