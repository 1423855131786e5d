target_sources(
  LLVMPGOCore PRIVATE
  Diagnostics.cpp
  Files.cpp
  Heap.cpp
  Process.cpp
  ProcessKeeper.cpp
  ProcessTree.cpp
  Records.cpp
  Resources.cpp
  ScratchDirectory.cpp
  Stamp.cpp)
