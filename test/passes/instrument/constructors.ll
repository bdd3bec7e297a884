; The module's constructor only starts the recording and names what was skipped.
; Probes register their functions themselves, for a host that runs none.
; RUN: %opt -passes='jitscope<include=main>' -S %s | FileCheck %s

; CHECK: @llvm.global_ctors = {{.*}} { i32 1, ptr @__jitscope_constructor, ptr null }
; CHECK: call void @__jitscope_module_loaded(ptr @__jitscope_skipped, i64 1)

define void @small() {
  ret void
}

define i32 @main() {
  ret i32 0
}
