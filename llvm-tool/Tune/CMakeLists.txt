target_sources(
  LLVMPGOCore PRIVATE
  Candidates.cpp
  Search.cpp
  SearchSteps.cpp)
