target_sources(
  LLVMPGOCore PRIVATE
  BinarySize.cpp
  BranchPrediction.cpp
  Comparison.cpp
  CompilerProfile.cpp
  ProbeProfile.cpp
  SampleOverlap.cpp
  SourceLocator.cpp
  Staleness.cpp)
