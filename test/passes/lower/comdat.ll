; The linker may drop this copy while an inlined probe still needs its
; descriptor, so that is private and outside the comdat.
; RUN: %opt -passes='jitscope<min-size=0;blocks>' -S %s | FileCheck %s

; CHECK:     @__jitscope_function = private unnamed_addr constant
; CHECK-NOT: comdat
; CHECK:     define linkonce_odr void @shared({{.*}} comdat

$shared = comdat any

define linkonce_odr void @shared() alwaysinline comdat {
entry:
  br label %done
done:
  ret void
}

define void @user() {
  call void @shared()
  ret void
}
