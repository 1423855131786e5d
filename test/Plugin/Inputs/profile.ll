; Goes in front of a test's IR. !90 is the entry count of a hot function, and
; !91 that of a cold one.
target triple = "x86_64-unknown-linux-gnu"
!llvm.module.flags = !{!100}
!90 = !{!"function_entry_count", i64 100000}
!91 = !{!"function_entry_count", i64 1}
!100 = !{i32 1, !"ProfileSummary", !{
  !{!"ProfileFormat", !"InstrProf"},
  !{!"TotalCount", i64 1000000},
  !{!"MaxCount", i64 100000},
  !{!"MaxInternalCount", i64 100000},
  !{!"MaxFunctionCount", i64 100000},
  !{!"NumCounts", i64 20},
  !{!"NumFunctions", i64 5},
  !{!"DetailedSummary", !{!{i32 990000, i64 1000, i32 10}, !{i32 999999, i64 10, i32 20}}}}}
