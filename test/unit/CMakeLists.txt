find_package(GTest REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(LLVMPGOUnitTests ${sources})
target_link_libraries(LLVMPGOUnitTests PRIVATE LLVMPGOCore GTest::gtest_main)
