# Without LLVM_PGO_BUILD_FUZZERS the targets are only compiled, which keeps them
# in step with the parsers.
set(sources
    CounterFileFuzzer.cpp
    GmonFuzzer.cpp
    ProbePlacementFuzzer.cpp
    RawProfileFuzzer.cpp
    RecordingFuzzer.cpp
    UnsymbolizedProfileFuzzer.cpp
    XRayTraceFuzzer.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  if(LLVM_PGO_BUILD_FUZZERS)
    add_executable(${name} "${source}")
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT "${source}")
  endif()
  target_link_libraries(${name} PRIVATE LLVMPGOCore)
endforeach()
