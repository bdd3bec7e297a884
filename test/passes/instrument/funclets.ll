; RUN: %opt -passes='jitscope<min-size=0;blocks;include=*>' -pass-remarks-missed=jitscope -S %s 2>&1 \
; RUN:   | FileCheck %s

; CHECK: remark: {{.*}} with_funclets is skipped: funclet exception handling

declare i32 @__CxxFrameHandler3(...)
declare i32 @getpid()

; CHECK-LABEL: define internal void @with_funclets(
; CHECK-NOT:   __jitscope
; CHECK:       catchret
define internal void @with_funclets() personality ptr @__CxxFrameHandler3 {
  invoke i32 @getpid() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %pad = catchpad within %switch [ptr null, i32 64, ptr null]
  catchret from %pad to label %done
done:
  ret void
}

define i32 @main() {
  ret i32 0
}
