; Lowering splits the entry block. What lays out the frame must stay in it.
; RUN: %opt -passes='jitscope<min-size=0;blocks>,jitscope-lower' -S %s | FileCheck %s

; CHECK-LABEL: define i32 @main(
; CHECK-NEXT:  %early = alloca i32
; CHECK-NEXT:  %late = alloca i32
; CHECK-NEXT:  call void (...) @llvm.localescape(ptr %late)
; CHECK:       jitscope.fast:
; CHECK:       %sized = alloca i32, i32 %size
define i32 @main() {
  %early = alloca i32
  store i32 2, ptr %early
  %late = alloca i32
  call void (...) @llvm.localescape(ptr %late)
  %size = load i32, ptr %early
  %sized = alloca i32, i32 %size
  ret i32 %size
}
