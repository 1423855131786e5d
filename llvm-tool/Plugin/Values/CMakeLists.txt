target_sources(llvm-pgo-counters PRIVATE CountTrips.cpp LoopKeys.cpp)
target_sources(llvm-pgo-passes PRIVATE GuessTrips.cpp LoopCopy.cpp LoopKeys.cpp
                                       TripGuesses.cpp VersionLoops.cpp)
