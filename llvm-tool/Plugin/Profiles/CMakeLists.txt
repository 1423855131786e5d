target_sources(llvm-pgo-passes PRIVATE JoinEdges.cpp LoopProbes.cpp
                                       UnsampledPaths.cpp)
