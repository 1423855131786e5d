target_sources(
  LLVMPGOCore PRIVATE
  Diagnostics.cpp
  Files.cpp
  Process.cpp
  Resources.cpp)
