; A callbr with one successor is no plain jump to a shared return.
; RUN: %opt -passes='jitscope<min-size=0>' -S %s | FileCheck %s --implicit-check-not=jitscope.tail

declare i32 @getpid()

; CHECK: callbr void asm sideeffect
define i32 @main() {
  %result = tail call i32 @getpid()
  callbr void asm sideeffect "", ""() to label %out []
out:
  ret i32 %result
}
