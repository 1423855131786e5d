target_sources(
  LLVMPGOCore PRIVATE
  BoltProfile.cpp
  ContextTree.cpp
  Conversion.cpp
  FlatProfile.cpp
  LineContexts.cpp
  PreInliner.cpp
  ProbeContexts.cpp
  ProfileGenerator.cpp
  TailCalls.cpp)
