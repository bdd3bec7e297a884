; Probes always return and never throw, so these stay true, and need no pad.
; RUN: %opt -passes='jitscope,jitscope-lower' -S %s | FileCheck %s --implicit-check-not=invoke

declare i32 @getpid()

; CHECK: define i32 @main() #0
; CHECK: attributes #0 = { nounwind willreturn "jitscope-probed" }
define i32 @main() nounwind willreturn {
  call i32 @getpid()
  ret i32 0
}
