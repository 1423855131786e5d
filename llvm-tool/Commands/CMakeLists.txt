target_sources(
  llvm-pgo PRIVATE
  Build.cpp
  Compare.cpp
  Convert.cpp
  Doctor.cpp
  Drive.cpp
  Flags.cpp
  Gmon.cpp
  Graph.cpp
  Merge.cpp
  Overlap.cpp
  Probes.cpp
  ProfileOptions.cpp
  Record.cpp
  Report.cpp
  Show.cpp
  Train.cpp)
