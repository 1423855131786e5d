target_sources(
  LLVMPGOCore PRIVATE
  GmonReader.cpp
  PerfDataReader.cpp
  PerfDataWriter.cpp
  PerfEventTable.cpp
  PerfScriptLines.cpp
  PerfScriptReader.cpp
  Recording.cpp
  RecordingFile.cpp
  XRayReader.cpp)
