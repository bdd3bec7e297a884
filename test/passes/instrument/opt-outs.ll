; A front end can forbid a probe or force one. The pass leaves its own code alone.
; RUN: %opt -passes='jitscope<include=forbidden>,jitscope' -pass-remarks-missed=jitscope -S %s 2>&1 \
; RUN:   | FileCheck %s

; CHECK:      remark: {{.*}} forbidden is skipped: forbidden by the front end
; CHECK-NEXT: remark: {{.*}} unprofiled is skipped: marked noprofile
; CHECK-NEXT: remark: {{.*}} main is skipped: small
; CHECK-NOT:  remark:

define void @forbidden() "jitscope-probe"="never" {
  ret void
}

define void @unprofiled() noprofile {
  ret void
}

; CHECK-LABEL: define void @forced(
; CHECK-NEXT:  call i64 @__jitscope_enter
define void @forced() "jitscope-probe"="always" {
  ret void
}

define i32 @main() {
  call void @forbidden()
  call void @unprofiled()
  call void @forced()
  ret i32 0
}

; CHECK-LABEL: define internal void @__jitscope_constructor(
; CHECK-NEXT:  call void @__jitscope_module_loaded
