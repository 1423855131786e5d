target_sources(
  LLVMPGOCore PRIVATE
  BranchPrediction.cpp
  CompilerProfile.cpp
  ProbeProfile.cpp
  SampleOverlap.cpp
  SourceLocator.cpp
  Staleness.cpp)
