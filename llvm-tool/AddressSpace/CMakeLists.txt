target_sources(
  LLVMPGOCore PRIVATE
  BinarySet.cpp
  LoadBias.cpp
  MappingHistory.cpp
  SampleResolver.cpp)
