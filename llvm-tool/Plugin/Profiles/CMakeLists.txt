target_sources(llvm-pgo-passes PRIVATE JoinEdges.cpp LoopProbes.cpp
                                       UnreachedLoops.cpp UnsampledPaths.cpp)
