; A namesake gets the suffix, unless it is not local or assembly may name it.

; RUN: %opt -passes=name-namesakes -llvm-pgo-suffix=.__uniq.7 %s \
; RUN:   -llvm-pgo-namesake={pick,method,exported,absent,in_module,in_body,kept} \
; RUN:   | FileCheck %s
; RUN: not %opt -passes=name-namesakes -llvm-pgo-namesake=pick %s 2>&1 \
; RUN:   | grep 'error: -llvm-pgo-namesake needs -llvm-pgo-suffix'

module asm "jmp in_module # not_pick"
@llvm.compiler.used = appending global [1 x ptr] [ptr @kept], section "llvm.metadata"

; CHECK: define internal void @pick.__uniq.7() #[[POLICY:[0-9]+]] !dbg
define internal void @pick() !dbg !3 { ret void }
; CHECK: define internal void @method.__uniq.7() #[[POLICY]] !dbg
define internal void @method() !dbg !4 { ret void }
; CHECK: define internal void @unlisted() {
define internal void @unlisted() { ret void }
; CHECK: define internal void @in_module() {
define internal void @in_module() { ret void }
; CHECK: define internal void @in_body() {
define internal void @in_body() { ret void }
; CHECK: define internal void @kept() {
define internal void @kept() { ret void }
; CHECK: define void @exported() {
define void @exported() {
  call void asm sideeffect "mov $$in_body, %eax", ""()
  ret void
}

; CHECK: #[[POLICY]] = { "sample-profile-suffix-elision-policy"="selected" }
; CHECK: distinct !DISubprogram(name: "pick", linkageName: "pick.__uniq.7"
; CHECK: distinct !DISubprogram(name: "method", linkageName: "method.__uniq.7"
; CHECK: = !DISubprogram(name: "method", linkageName: "method.__uniq.7"
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "util.cpp", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "pick", type: !6, unit: !0, spFlags: DISPFlagDefinition)
!4 = distinct !DISubprogram(name: "method", linkageName: "method", type: !6, unit: !0, spFlags: DISPFlagDefinition, declaration: !5)
!5 = !DISubprogram(name: "method", linkageName: "method", type: !6, spFlags: 0)
!6 = !DISubroutineType(types: !{})
