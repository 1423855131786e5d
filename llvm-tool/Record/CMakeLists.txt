target_sources(
  LLVMPGOCore PRIVATE
  BurstReceiver.cpp
  HardwareRecorder.cpp
  Program.cpp
  Recorder.cpp
  Sources.cpp
  TimerSampler.cpp)
