target_sources(
  llvm-pgo-passes
  PRIVATE BlendConstants.cpp Flatten.cpp GuessSelects.cpp IfConvert.cpp
          MarkUnpredictable.cpp Predictability.cpp ShortLoops.cpp)
