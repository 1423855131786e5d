target_sources(
  LLVMPGOCore PRIVATE
  Diagnostics.cpp
  Files.cpp
  Heap.cpp
  Process.cpp
  Records.cpp
  Resources.cpp
  Stamp.cpp)
