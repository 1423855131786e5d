target_sources(
  LLVMPGOCore PRIVATE
  CheckedInProfile.cpp
  Collect.cpp
  Evaluate.cpp
  Group.cpp
  Loop.cpp
  Planning.cpp
  Product.cpp
  ProfileFit.cpp
  StageBuild.cpp
  StandIns.cpp
  Timing.cpp
  TrainingInputs.cpp
  TrainingRuns.cpp
  Transcript.cpp
  TuningFile.cpp
  Verify.cpp)
