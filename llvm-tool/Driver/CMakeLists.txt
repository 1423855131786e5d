target_sources(
  LLVMPGOCore PRIVATE
  Choices.cpp
  Flags.cpp
  Toolchain.cpp)
