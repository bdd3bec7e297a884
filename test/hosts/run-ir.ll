; jitscope run, on IR.
; RUN: jitscope run -o %t --min-size 0 --blocks %s one --two 2> %t.err | FileCheck %s --check-prefix=MAIN
; RUN: FileCheck %s --check-prefix=SUMMARY < %t.err
; RUN: %calls %t | FileCheck %s --check-prefix=CALLS --match-full-lines
; MAIN:       constructed
; MAIN-NEXT:  --two
; MAIN-NEXT:  exiting
; SUMMARY:    compiling {{.*}} 1 compiled
; SUMMARY:    1 main
; CALLS:      tree:
; CALLS-NEXT: construct: 1
; CALLS-NEXT: farewell: 1
; CALLS-NEXT: main: 1
; CALLS:      block main leave: 0

; The program's own exit status, also when it calls exit, and from bitcode.
; RUN: llvm-as %s -o %t.bc
; RUN: rm %t && sh -c 'jitscope run --quiet -o %t %t.bc; echo status $?' | FileCheck %s --check-prefix=EXIT
; RUN: %calls %t | FileCheck %s --check-prefix=EXITED
; EXIT:      exiting
; EXIT-NEXT: status 7
; EXITED:    main > farewell: 1

; DEFINE: %{call} = jitscope run --quiet -o %t --entry
; RUN: %{call} mix %s -3 0.1 2.5 four | grep -x -- -0.25
; RUN: %{call} halve %s 0.2 | grep -x 0.1
; RUN: %{call} echo %s 'two words' | grep -x 'two words'
; RUN: %{call} next %s 9223372036854775806 | grep -x 9223372036854775807
; RUN: %{call} next %s -5 | grep -x -- -4
; RUN: %{call} byte %s 0xFF | grep -x 255
; RUN: %{call} flip %s false | grep -x 1
; RUN: %calls %t | grep -x 'flip: 1'
; RUN: %{call} logic::same %s 010 | grep -x 10

; Bad input leaves the earlier profile alone.
; DEFINE: %{fails} = %python %S/Inputs/fails.py
; RUN: cp %t %t.before
; RUN: %{fails} 'next has the type i64 (i64), so it takes 1 argument, not 2' %{call} next %s 1 2
; RUN: %{fails} "argument 1 of next must be of type i64, and '1.5' is not" %{call} next %s 1.5
; RUN: %{fails} "must be of type i8, and '256' is not" %{call} byte %s 256
; RUN: %{fails} "must be of type float, and '1,5' is not" %{call} halve %s 1,5
; RUN: %{fails} "parameter 1 of wide is <2 x i32>" %{call} wide %s 1
; RUN: %{fails} "no function 'puts'; give --entry one of construct" %{call} puts %s
; RUN: %{fails} "--entry is for a .ll or .bc file" %{call} main %S/Inputs/fails.py

; RUN: echo 'define i32 @main() { ret i64 0 }' > %t.ll
; RUN: %{fails} 'invalid IR, or IR from an LLVM newer than' %{call} main %t.ll
; RUN: echo 'define i32 @main() { %%a = add i32 %%a, 1 ret i32 0 } !llvm.module.flags = !{!0}' \
; RUN:   '!0 = !{i32 2, !"Debug Info Version", i32 3}' > %t.ll
; RUN: %{fails} 'invalid IR: Only PHI nodes may reference their own value' %{call} main %t.ll
; RUN: echo 'declare i32 @absent() define i32 @main() { call i32 @absent() ret i32 0 }' > %t.ll
; RUN: %{fails} 'Symbols not found: [ absent ]' %{call} main %t.ll
; RUN: echo 'target triple = "wasm32-unknown-wasi"' > %t.ll
; RUN: %{fails} 'it is for wasm32-unknown-wasi' %{call} main %t.ll
; RUN: head -c 100 %t.bc > %t.cut.bc
; RUN: %{fails} 'invalid bitcode' %{call} main %t.cut.bc
; RUN: %python %S/Inputs/postdate.py %t.bc
; RUN: %{fails} 'it comes from LLVM 99, which is newer' %{call} main %t.bc
; RUN: diff %t %t.before

@constructed = constant [12 x i8] c"constructed\00"
@exiting = constant [8 x i8] c"exiting\00"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @construct, ptr null }]

declare i32 @puts(ptr)
declare i32 @atexit(ptr)
declare void @exit(i32)
declare i64 @strlen(ptr)

define internal void @construct() {
  call i32 @puts(ptr @constructed)
  call i32 @atexit(ptr @farewell)
  ret void
}

define internal void @farewell() {
  call i32 @puts(ptr @exiting)
  ret void
}

define i32 @main(i32 %count, ptr %arguments) {
  %none = icmp eq i32 %count, 1
  br i1 %none, label %leave, label %print
leave:
  call void @exit(i32 7)
  unreachable
print:
  %address = getelementptr ptr, ptr %arguments, i32 2
  %second = load ptr, ptr %address
  call i32 @puts(ptr %second)
  ret i32 0
}

; (a + strlen(text)) * b * -c
define double @mix(i32 %a, double %b, float %c, ptr %text) {
  %length = call i64 @strlen(ptr %text)
  %narrow = trunc i64 %length to i32
  %sum = add i32 %a, %narrow
  %real = sitofp i32 %sum to double
  %product = fmul double %real, %b
  %wide = fpext float %c to double
  %negative = fneg double %wide
  %result = fmul double %product, %negative
  ret double %result
}

define float @halve(float %x) {
  %result = fmul float %x, 0.5
  ret float %result
}

define ptr @echo(ptr %text) {
  ret ptr %text
}

define internal i64 @next(i64 %x) {
  %result = add i64 %x, 1
  ret i64 %result
}

define zeroext i8 @byte(i8 zeroext %x) {
  ret i8 %x
}

define i1 @flip(i1 %x) {
  %result = xor i1 %x, true
  ret i1 %result
}

define i32 @_ZN5logic4sameEi(i32 %x) {
  ret i32 %x
}

define void @wide(<2 x i32> %x) {
  ret void
}
