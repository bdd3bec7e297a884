; Running either pass again changes nothing, in any order.
; RUN: %opt -passes='jitscope' -S %s -o %t.once
; RUN: %opt -passes='jitscope,jitscope<min-size=0>' -S %s -o %t.twice
; RUN: diff %t.once %t.twice
; RUN: %opt -passes='jitscope,jitscope-lower' -S %s -o %t.lowered
; RUN: %opt -passes='jitscope,jitscope-lower,jitscope-lower,jitscope,jitscope-lower' -S %s -o %t.again
; RUN: diff %t.lowered %t.again
; RUN: FileCheck %s < %t.twice

declare i32 @getpid() nounwind

; CHECK-LABEL: define void @small(
; CHECK-NEXT:  ret void
define void @small() nounwind {
  ret void
}

; CHECK-LABEL: define i32 @main(
; CHECK-NEXT:  call i64 @__jitscope_enter
; CHECK-NEXT:  call void @small
define i32 @main() {
  call void @small()
  call i32 @getpid()
  ret i32 0
}
