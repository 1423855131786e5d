# These are compiled later, by the user's compiler and for its target.
llvm_pgo_add_data(
  ${LLVM_PGO_RESOURCE_DIR} CounterCode.h CounterFile.h CounterHooks.h
  CounterStorage.h CounterSystem.h CounterTargets.h CounterThreads.h Counters.c
  Probe.cpp)

# Compiled here only so that warnings and linters see it.
add_library(LLVMPGOCounters OBJECT Counters.c)
target_compile_definitions(LLVMPGOCounters PRIVATE COUNTS_DIRECTORY="counts"
                                                   COUNTS_HASH=1)

add_subdirectory(Sampler)
