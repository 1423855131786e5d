target_sources(
  LLVMPGOCore PRIVATE
  CallGraph.cpp
  CallGraphFromGmon.cpp
  CallGraphFromRecording.cpp
  CallGraphFromXRay.cpp
  CallGraphLoader.cpp
  Durations.cpp
  ProfileDigest.cpp)
