target_sources(
  LLVMPGOCore PRIVATE
  BasicBlocks.cpp
  BinaryFile.cpp
  CounterSites.cpp
  DebugInfo.cpp
  Disassembler.cpp
  ElfEditor.cpp
  FunctionTable.cpp
  InstructionIndex.cpp
  LandingPads.cpp
  ProbeEncoder.cpp
  ProbePlacement.cpp
  PseudoProbes.cpp
  StartupLibraries.cpp
  SymbolTable.cpp
  XRayMap.cpp)
