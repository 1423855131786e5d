; A branch or a select is marked if it or its condition is at a given position,
; once its function has counts.

; RUN: %opt -passes=mark-unpredictable -llvm-pgo-unpredictable=a.c:{2:5,3:5} %s \
; RUN:   | FileCheck %s --implicit-check-not='!unpredictable'

define i32 @counted(i32 %n, i1 %other) !dbg !3 !prof !{!"function_entry_count", i64 9} {
  %zero = icmp eq i32 %n, 0, !dbg !DILocation(line: 2, column: 5, scope: !3)
; CHECK: select i1 %zero, {{.*}} !unpredictable
  %first = select i1 %zero, i32 1, i32 2
  %second = select i1 %other, i32 1, i32 2, !dbg !DILocation(line: 2, column: 6, scope: !3)
; CHECK: br i1 %other, {{.*}} !unpredictable
  br i1 %other, label %then, label %else, !dbg !DILocation(line: 3, column: 5, scope: !3)
then:
  br label %else, !dbg !DILocation(line: 3, column: 5, scope: !3)
else:
  ret i32 %first
}

define i32 @uncounted(i1 %c) !dbg !4 {
  %chosen = select i1 %c, i32 1, i32 2, !dbg !DILocation(line: 2, column: 5, scope: !4)
  ret i32 %chosen
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "src/a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "counted", file: !1, type: !5, unit: !0, spFlags: DISPFlagDefinition)
!4 = distinct !DISubprogram(name: "uncounted", file: !1, type: !5, unit: !0, spFlags: DISPFlagDefinition)
!5 = !DISubroutineType(types: !{})
