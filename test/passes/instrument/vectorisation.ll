; A loop over a small helper vectorises, even if it is optimised after the pass.
; RUN: %opt -passes='jitscope,default<O2>' -force-vector-width=4 -S %s | FileCheck %s
; RUN: %opt -passes='jitscope<min-size=0>,default<O2>' -force-vector-width=4 -S %s \
; RUN:   | FileCheck %s --check-prefix=PROBED
; CHECK:      mul <4 x i32>
; PROBED-NOT: <4 x i32>

@values = global [1024 x i32] zeroinitializer

define internal i32 @square(i32 %x) nounwind {
  %result = mul i32 %x, %x
  ret i32 %result
}

define i32 @main() nounwind {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %address = getelementptr inbounds i32, ptr @values, i64 %i
  %old = load i32, ptr %address
  %new = call i32 @square(i32 %old)
  store i32 %new, ptr %address
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 1024
  br i1 %done, label %exit, label %loop
exit:
  ret i32 0
}
