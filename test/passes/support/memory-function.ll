; If the function still looked pure, its calls would be merged.
; RUN: %opt -passes='jitscope<include=pure>' -S %s | FileCheck %s
; RUN: %opt -passes='jitscope<include=pure>,jitscope-lower' -S %s | FileCheck %s --check-prefix=LOWERED

; CHECK:   define i32 @pure(i32 %x) [[PURE:#[0-9]+]]
; CHECK:   attributes [[PURE]] = { noinline nounwind willreturn memory(inaccessiblemem: readwrite) "jitscope-probed" }
; LOWERED: attributes #0 = { noinline nounwind willreturn "jitscope-probed" }
define i32 @pure(i32 %x) noinline nounwind willreturn memory(none) {
  ret i32 %x
}

define i32 @main() {
  call i32 @pure(i32 1)
  call i32 @pure(i32 1)
  %result = call i32 @pure(i32 1)
  ret i32 %result
}
