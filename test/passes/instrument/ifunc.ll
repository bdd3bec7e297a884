; The loader calls a resolver before the runtime's own symbols are ready.
; RUN: %opt -passes='jitscope<min-size=0>' -pass-remarks-missed=jitscope -disable-output %s 2>&1 \
; RUN:   | FileCheck %s

; CHECK:      remark: {{.*}} choose is skipped: runs in an ifunc resolver
; CHECK-NEXT: remark: {{.*}} resolver is skipped: runs in an ifunc resolver
; CHECK-NOT:  remark:

@best = ifunc i32 (), ptr @resolver

define i32 @chosen() {
  ret i32 0
}

define internal ptr @choose() {
  ret ptr @chosen
}

define internal ptr @resolver() {
  %choice = call ptr @choose()
  ret ptr %choice
}

define i32 @main() {
  %result = call i32 @best()
  ret i32 %result
}
