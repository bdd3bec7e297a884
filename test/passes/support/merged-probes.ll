; The optimiser may merge the probes of two inlined functions into one call. The
; id is an argument, not the return address, so they stay apart.
; RUN: %opt -passes='jitscope<min-size=0>,always-inline,function(simplifycfg<sink-common-insts>),jitscope-lower' -S %s \
; RUN:   | FileCheck %s

define internal void @left() alwaysinline {
  ret void
}

define internal void @right() alwaysinline {
  ret void
}

; CHECK-LABEL: define void @choose(
; CHECK:       [[DESCRIPTOR:%.+]] = select i1 %which, ptr @__jitscope_function
; CHECK-NEXT:  load i64, ptr [[DESCRIPTOR]]
define void @choose(i1 %which) {
  br i1 %which, label %first, label %second
first:
  call void @left()
  br label %done
second:
  call void @right()
  br label %done
done:
  ret void
}

define i32 @main() {
  call void @choose(i1 true)
  call void @choose(i1 false)
  call void @choose(i1 false)
  ret i32 0
}
