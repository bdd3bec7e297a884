; The slow path takes a lock, and may free memory.
; RUN: %opt -passes='jitscope<min-size=0>' -S %s | FileCheck %s

; CHECK: define i32 @main() #0
; CHECK: attributes #0 = { "jitscope-probed" }
define i32 @main() nosync nofree {
  ret i32 0
}
