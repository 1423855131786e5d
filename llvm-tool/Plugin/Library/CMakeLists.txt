target_sources(
  llvm-pgo-passes
  PRIVATE CacheCasts.cpp Callees.cpp CharacterPaths.cpp ComparisonPaths.cpp
          CopyPaths.cpp FastPaths.cpp FlowBuilder.cpp MathPaths.cpp Sizes.cpp
          SpecializeSorts.cpp StdString.cpp StreamPaths.cpp
          StringPaths.cpp TreePaths.cpp)
