; Every probe has a location. Debug information also gives positions, and tells
; which functions were inlined before they could be probed.
; RUN: %opt -passes='jitscope<min-size=0>' -S %s | FileCheck %s

; CHECK: c"/src/twice.c\00"

; CHECK-LABEL: define i32 @twice(
; CHECK:       call i64 @__jitscope_enter({{.*}}, !dbg [[SCOPE_LINE:![0-9]+]]
; CHECK:       call void @__jitscope_exit({{.*}}, !dbg [[NO_LINE:![0-9]+]]
define i32 @twice(i32 %x) nounwind !dbg !4 {
  %result = add i32 %x, %x, !dbg !6
  ret i32 %result
}

define i32 @main() nounwind !dbg !5 {
  %first = call i32 @twice(i32 2), !dbg !7
  %second = add i32 %first, %first, !dbg !8
  ret i32 %second, !dbg !7
}

; CHECK-DAG: [[SCOPE_LINE]] = !DILocation(line: 4,
; CHECK-DAG: [[NO_LINE]] = !DILocation(line: 0,
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "./twice.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "twice", file: !1, line: 3, scopeLine: 4, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!5 = distinct !DISubprogram(name: "main", file: !1, line: 8, scopeLine: 8, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!6 = !DILocation(line: 5, scope: !4)
!7 = !DILocation(line: 9, scope: !5)
!8 = !DILocation(line: 5, scope: !4, inlinedAt: !7)
