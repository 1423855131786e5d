target_sources(
  LLVMPGOCore PRIVATE
  Bolt.cpp
  BoltStep.cpp
  CountsWriter.cpp)
