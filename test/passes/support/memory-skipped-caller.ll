; A function with no probe is no longer pure if it calls one that has.
; RUN: %opt -passes='jitscope<include=probed>' -S %s | FileCheck %s

define i32 @probed(i32 %x) #0 {
  ret i32 %x
}

; CHECK: define i32 @wrapper(i32 %x) [[WRAPPER:#[0-9]+]]
define i32 @wrapper(i32 %x) #0 {
  %result = call i32 @probed(i32 %x)
  ret i32 %result
}

; CHECK: define i32 @unrelated(i32 %x) [[UNRELATED:#[0-9]+]]
define i32 @unrelated(i32 %x) #0 {
  ret i32 %x
}

define i32 @main() {
  call i32 @wrapper(i32 1)
  %result = call i32 @wrapper(i32 1)
  ret i32 %result
}

; CHECK: attributes [[WRAPPER]] = {{.*}} memory(inaccessiblemem: readwrite) "jitscope-skipped"
; CHECK: attributes [[UNRELATED]] = {{.*}} memory(none) "jitscope-skipped"
attributes #0 = { noinline nounwind willreturn memory(none) }
