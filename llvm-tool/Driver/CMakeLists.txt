target_sources(
  LLVMPGOCore PRIVATE
  Choices.cpp
  CounterRuntime.cpp
  Flags.cpp
  ObjectEditor.cpp
  Toolchain.cpp)
