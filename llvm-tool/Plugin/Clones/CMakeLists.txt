target_sources(llvm-pgo-passes PRIVATE CPUClones.cpp Estimate.cpp Levels.cpp
                                       Safety.cpp)
