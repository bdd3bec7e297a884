; A speculated call would be counted although the program never made it.
; RUN: %opt -passes='jitscope<include=cheap>' -S %s | FileCheck %s --implicit-check-not=' speculatable'

; CHECK-LABEL: define i32 @cheap(
define i32 @cheap(i32 %x) noinline nounwind willreturn speculatable memory(none) {
  ret i32 %x
}

define i32 @main(i32 %count, ptr %arguments) {
entry:
  %many = icmp sgt i32 %count, 5
  br i1 %many, label %call, label %done
call:
  %value = call i32 @cheap(i32 %count)
  br label %done
done:
  %result = phi i32 [ 0, %entry ], [ %value, %call ]
  ret i32 %result
}
