target_sources(
  LLVMPGOCore PRIVATE
  Comparison.cpp
  Disassembly.cpp
  GprofListing.cpp
  GraphViews.cpp
  Graphviz.cpp
  HTMLReport.cpp
  InstrListing.cpp
  Overlap.cpp
  ProbeListing.cpp
  ReportFile.cpp
  SampleListing.cpp
  SourceExcerpts.cpp
  TrainingSummary.cpp)
