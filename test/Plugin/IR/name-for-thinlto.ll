; Local variables and aliases get a suffix that depends on what the module
; defines, and not on where its source is.

; RUN: %opt -passes=name-for-thinlto %s -o %t.here && FileCheck %s < %t.here
; RUN: sed 's,^source_filename.*,source_filename = "/there/util.c",' %s \
; RUN:   | %opt -passes=name-for-thinlto | grep ^@state > %t.there
; RUN: grep ^@state %t.here | diff - %t.there
; RUN: sed s,@entry,@other, %s | %opt -passes=name-for-thinlto | grep ^@state > %t.other
; RUN: not diff %t.there %t.other

source_filename = "/here/util.c"
$group = comdat any

; CHECK: @state.[[ID:[0-9]+]] = internal global
@state = internal global i32 0
; CHECK: @.str.[[ID]] = private constant
@.str = private constant [1 x i8] zeroinitializer
; CHECK: @anon.[[ID]] = private constant
@0 = private constant i32 1
; CHECK: @group.[[ID]] = internal global i32 0, comdat($group)
@group = internal global i32 0, comdat
; CHECK: @exported = global
@exported = global i32 0
; CHECK: @placed = internal global
@placed = internal global i32 0, section "table"
; CHECK: @in_assembly = internal global
; CHECK: @llvm.compiler.used = {{.*}} [ptr @in_assembly]
@in_assembly = internal global i32 0
; CHECK: @second_name.[[ID]] = internal alias
@second_name = internal alias i32, ptr @state

; A profile knows a function by its name.
; CHECK: define internal void @helper()
define internal void @helper() { ret void }

define void @entry() {
  call void asm sideeffect "incl in_assembly(%rip)", ""()
  ret void
}
