target_sources(llvm-pgo-passes PRIVATE EarlyPromotion.cpp LoopCounts.cpp
                                       LoopProbes.cpp)
