target_sources(llvm-pgo-passes PRIVATE GuessSelects.cpp MarkUnpredictable.cpp)
