; One entry probe, after the allocas, and an exit probe on every return.
; RUN: %opt -passes='jitscope<min-size=0>' -S %s | FileCheck %s

; CHECK: [[NAME:@__jitscope_string[.0-9]*]] = private unnamed_addr constant [5 x i8] c"sign\00"
; CHECK: [[TYPES:@__jitscope_string[.0-9]*]] = private unnamed_addr constant [6 x i8] c"(i32)\00"
; CHECK: [[SIGN:@__jitscope_function[.0-9]*]] = private unnamed_addr constant
; CHECK-SAME: { i64 {{-?[0-9]+}}, ptr [[NAME]], ptr [[TYPES]], ptr [[NAME]], ptr null, ptr null, i32 0, i32 0 }
; CHECK-NOT: thread_local

; CHECK-LABEL: define i32 @sign(
; CHECK-NEXT:  %slot = alloca i32
; CHECK-NEXT:  [[TOKEN:%.+]] = call i64 @__jitscope_enter(ptr [[SIGN]]) [[CALL:#[0-9]+]]
; CHECK:       negative:
; CHECK-NEXT:  call void @__jitscope_exit(i64 [[TOKEN]]) [[CALL]]
; CHECK-NEXT:  ret i32 -1
; CHECK:       positive:
; CHECK-NEXT:  call void @__jitscope_exit(i64 [[TOKEN]]) [[CALL]]
; CHECK-NEXT:  ret i32 1
define i32 @sign(i32 %x) {
  %slot = alloca i32
  %is.negative = icmp slt i32 %x, 0
  br i1 %is.negative, label %negative, label %positive
negative:
  ret i32 -1
positive:
  ret i32 1
}

define i32 @main() {
  %a = call i32 @sign(i32 -5)
  %b = call i32 @sign(i32 5)
  %difference = sub i32 %b, %a
  ret i32 %difference
}

; CHECK: declare i64 @__jitscope_enter(ptr) [[PROBE:#[0-9]+]]
; CHECK: attributes [[PROBE]] = { nounwind willreturn memory(inaccessiblemem: readwrite) }
; CHECK: attributes [[CALL]] = { "call-inline-cost"="0" }
