target_sources(
  llvm-pgo-passes
  PRIVATE Callees.cpp CharacterPaths.cpp ComparisonPaths.cpp
          CopyPaths.cpp Decimal.cpp FastPaths.cpp FlowBuilder.cpp MathPaths.cpp
          NumberPaths.cpp Results.cpp Sizes.cpp
          StdStream.cpp StdString.cpp StreamPaths.cpp StringPaths.cpp
          TreePaths.cpp)
