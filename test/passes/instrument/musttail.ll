; Nothing may follow a musttail call, so the exit comes first.
; RUN: %opt -passes='jitscope<min-size=0>' -pass-remarks-missed=jitscope -S %s 2>&1 | FileCheck %s

; CHECK: remark: {{.*}} first exits before a tail call, whose callee appears beside it

define i32 @second(i32 %x) {
  ret i32 %x
}

; CHECK-LABEL: define i32 @first(
; CHECK:       call void @__jitscope_exit
; CHECK-NEXT:  musttail call i32 @second
; CHECK-NEXT:  ret i32
define i32 @first(i32 %x) {
  %result = musttail call i32 @second(i32 %x)
  ret i32 %result
}

define i32 @main() {
  %result = call i32 @first(i32 4)
  ret i32 %result
}
