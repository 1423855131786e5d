target_sources(llvm-pgo-passes PRIVATE EarlyPromotion.cpp JoinEdges.cpp
                                       LoopCounts.cpp LoopProbes.cpp)
