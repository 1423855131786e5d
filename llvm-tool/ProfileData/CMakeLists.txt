target_sources(
  LLVMPGOCore PRIVATE
  CounterFiles.cpp
  CounterSummary.cpp
  CounterSums.cpp
  IndexedProfile.cpp
  MergeInstr.cpp
  MergePolicy.cpp
  MergeSamples.cpp
  NameTable.cpp
  ProfileFiles.cpp
  RawProfile.cpp)
