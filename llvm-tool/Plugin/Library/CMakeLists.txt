target_sources(llvm-pgo-passes PRIVATE FastPaths.cpp)
