target_sources(
  llvm-pgo-passes
  PRIVATE CacheCasts.cpp Callees.cpp CharacterPaths.cpp ComparisonPaths.cpp
          CopyPaths.cpp Decimal.cpp FastPaths.cpp FlowBuilder.cpp MathPaths.cpp
          NumberPaths.cpp Results.cpp Sizes.cpp SpecializeSorts.cpp
          StdStream.cpp StdString.cpp StreamPaths.cpp StringPaths.cpp
          TreePaths.cpp)
