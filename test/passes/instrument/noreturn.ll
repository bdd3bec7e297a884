; A function that never returns may be the whole workload.
; RUN: %opt -passes='jitscope' -S %s | FileCheck %s

declare void @exit(i32) noreturn nounwind

; CHECK-LABEL: define void @serve(
; CHECK-NEXT:  call i64 @__jitscope_enter
; CHECK-NEXT:  call void @exit
; CHECK-NEXT:  unreachable
define void @serve() noreturn {
  call void @exit(i32 5)
  unreachable
}

define i32 @main() {
  call void @serve()
  unreachable
}
