; A front end names its functions, and marks the wrappers that serve them.
; RUN: %opt -passes='jitscope' -S %s | FileCheck %s
; An entry wrapper's probes stay calls, which compile faster.
; RUN: %opt -passes='jitscope,jitscope-lower' -S %s | FileCheck %s

; CHECK-DAG: c"scale\00"
; CHECK-DAG: c"(float64)\00"
; CHECK-DAG: c"entry.f1\00"
; CHECK-DAG: c"/src/model.py\00"
; CHECK: @__jitscope_function = {{.*}} i32 7, i32 1 }

; CHECK-LABEL: define void @f1(
; CHECK-NEXT:  ret void
define void @f1() #0 {
  ret void
}

; A wrapper is probed however small.
; CHECK-LABEL: define void @entry.f1(
; CHECK-NEXT:  call i64 @__jitscope_enter(ptr @__jitscope_function)
define void @entry.f1() #0 "jitscope-wrapper"="entry" {
  call void @f1()
  ret void
}

define i32 @main() noprofile {
  call void @entry.f1()
  call void @entry.f1()
  ret i32 0
}

attributes #0 = { "jitscope-name"="scale" "jitscope-signature"="(float64)"
                  "jitscope-file"="/src/model.py" "jitscope-line"="7" }
