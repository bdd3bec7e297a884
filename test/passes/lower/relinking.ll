; Numba links an instrumented callee into a fresh caller, optimises, and runs the
; pass again. The inlined probes stay, and are not doubled.
; RUN: %opt -passes='jitscope<min-size=0>' %s -o %t.callee.bc
; RUN: llvm-link %t.callee.bc %S/../Inputs/relinking-caller.ll \
; RUN:   | %opt -passes='default<O2>,jitscope' -S | FileCheck %s

; CHECK-LABEL:   define {{.*}} @callee(
; CHECK-COUNT-1: call i64 @__jitscope_enter
; CHECK-NOT:     call i64 @__jitscope_enter
; CHECK-LABEL:   define {{.*}} @main(
; CHECK-COUNT-3: call i64 @__jitscope_enter
; CHECK-NOT:     call i64 @__jitscope_enter
define i32 @callee(i32 %x) {
  %result = add i32 %x, 1
  ret i32 %result
}
