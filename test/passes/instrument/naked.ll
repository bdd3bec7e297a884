; REQUIRES: x86_64
; RUN: %opt -passes='jitscope<min-size=0;include=*>' -S %s | FileCheck %s

; CHECK-LABEL: define i32 @seven(
; CHECK-NEXT:  call void asm
define i32 @seven() naked noinline {
  call void asm sideeffect "movl $$7, %eax; ret", ""()
  unreachable
}

define i32 @main() {
  %result = call i32 @seven()
  ret i32 %result
}
