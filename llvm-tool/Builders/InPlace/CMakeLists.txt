target_sources(
  LLVMPGOCore PRIVATE
  BuildTree.cpp
  Compilers.cpp
  Focusing.cpp
  InPlaceBuilder.cpp
  Intercept.cpp
  Invocation.cpp
  Journal.cpp
  NinjaRules.cpp
  Outdating.cpp
  Project.cpp
  Replay.cpp
  Settings.cpp
  Shims.cpp
  Treatments.cpp
  UserBuild.cpp)
