; Each call to a front end's allocator is counted once, in skipped functions too.
; RUN: %opt -passes='jitscope<exclude=helper>' -S %s | FileCheck %s

declare ptr @aligned_alloc(i64, i64) nounwind "jitscope-allocator"="1"

; CHECK-LABEL: define void @helper(
; CHECK-NEXT:  call void @__jitscope_allocate(i64 64)
; CHECK-NEXT:  call ptr @aligned_alloc
define void @helper() nounwind {
  call ptr @aligned_alloc(i64 8, i64 64)
  ret void
}

define i32 @main() nounwind {
  call void @helper()
  call ptr @aligned_alloc(i64 8, i64 16)
  ret i32 0
}
