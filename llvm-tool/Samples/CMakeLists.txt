target_sources(
  LLVMPGOCore PRIVATE
  AddressCounts.cpp
  CallPaths.cpp
  ProfiledBinary.cpp
  RangeCounts.cpp
  SampleAccount.cpp
  SampleCounter.cpp
  StackUnwinder.cpp
  ThreadCounter.cpp
  UnsymbolizedProfile.cpp
  VTableLoads.cpp)
