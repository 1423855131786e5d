find_package(GTest REQUIRED)
add_executable(
  LLVMPGOUnitTests
  AddressCountsTest.cpp
  AddressSpaceTest.cpp
  CallGraphTest.cpp
  ComparisonTest.cpp
  CounterSumsTest.cpp
  DriverTest.cpp
  FilesTest.cpp
  ProbeEncoderTest.cpp
  RecordingTest.cpp
  TranscriptTest.cpp
  TuningFileTest.cpp)
target_link_libraries(LLVMPGOUnitTests PRIVATE LLVMPGOCore GTest::gtest_main)
