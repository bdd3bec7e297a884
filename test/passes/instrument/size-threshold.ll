; Small means few instructions, no loop, and no call to anything big.
; RUN: %opt -passes='jitscope<min-size=6>' -S %s | FileCheck %s

declare double @sin(double) nounwind willreturn memory(none)
declare i32 @getpid() nounwind willreturn memory(none)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

@buffer = global [64 x i8] zeroinitializer

; CHECK: define i32 @five(i32 %x) [[SMALL:#[0-9]+]]
define i32 @five(i32 %x) {
  %a = add i32 %x, 1
  %b = add i32 %a, 1
  %c = add i32 %b, 1
  %d = add i32 %c, 1
  ret i32 %d
}

; CHECK: define i32 @six(i32 %x) [[PROBED:#[0-9]+]]
define i32 @six(i32 %x) {
  %a = add i32 %x, 1
  %b = add i32 %a, 1
  %c = add i32 %b, 1
  %d = add i32 %c, 1
  %e = add i32 %d, 1
  ret i32 %e
}

; CHECK: define void @loop(i1 %again) [[PROBED]]
define void @loop(i1 %again) {
  br label %top
top:
  br i1 %again, label %top, label %done
done:
  ret void
}

; CHECK: define void @recursive(i1 %again) [[PROBED]]
define void @recursive(i1 %again) {
  br i1 %again, label %more, label %done
more:
  call void @recursive(i1 false)
  ret void
done:
  ret void
}

; CHECK: define void @calls_small() [[SMALL]]
define void @calls_small() {
  call i32 @five(i32 0)
  call double @sin(double 1.0)
  call void @llvm.memset.p0.i64(ptr @buffer, i8 0, i64 8, i1 false)
  call void @release()
  ret void
}

; CHECK: define void @calls_big() [[PROBED]]
define void @calls_big() {
  call void @loop(i1 false)
  ret void
}

; CHECK: define void @calls_unknown() [[PROBED]]
define void @calls_unknown() {
  call i32 @getpid()
  ret void
}

; CHECK: define void @calls_pointer(ptr %callee) [[PROBED]]
define void @calls_pointer(ptr %callee) {
  call void %callee()
  ret void
}

; CHECK: define void @clears(i64 %size) [[PROBED]]
define void @clears(i64 %size) {
  call void @llvm.memset.p0.i64(ptr @buffer, i8 0, i64 %size, i1 false)
  ret void
}

; CHECK: define void @vouched_for() [[VOUCHED:#[0-9]+]]
define void @vouched_for() "jitscope-size"="5" {
  call i32 @getpid()
  ret void
}

define void @release() noprofile "jitscope-cheap" {
  call i32 @getpid()
  ret void
}

define i32 @main() {
  call i32 @six(i32 0)
  call void @recursive(i1 true)
  call void @calls_big()
  call void @calls_unknown()
  call void @calls_pointer(ptr @calls_small)
  call void @clears(i64 64)
  ret i32 0
}

; CHECK-DAG: attributes [[SMALL]] = { "jitscope-skipped"="small" }
; CHECK-DAG: attributes [[PROBED]] = { "jitscope-probed" }
; CHECK-DAG: attributes [[VOUCHED]] = { "jitscope-size"="5" "jitscope-skipped"="small" }
