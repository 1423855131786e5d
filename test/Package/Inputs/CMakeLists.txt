# A user's project, which gets llvm-pgo in the way that WAY names.
cmake_minimum_required(VERSION 3.24)
project(User C)

# The tool's build lies in its source directory, as build/ does in a checkout,
# so that ccache has its objects already.
set(tool "${CMAKE_SOURCE_DIR}/tool")
if(WAY STREQUAL "fetch")
  include(FetchContent)
  FetchContent_Declare(LLVMPGO GIT_REPOSITORY "file://${CMAKE_SOURCE_DIR}/repo"
                       GIT_TAG main SOURCE_DIR "${tool}" BINARY_DIR "${tool}")
  FetchContent_MakeAvailable(LLVMPGO)
elseif(WAY STREQUAL "subdirectory")
  add_subdirectory("${tool}" "${tool}")
else()
  find_package(LLVMPGO 0.1 REQUIRED)
endif()

add_executable(app app.c)
add_pgo_target(app MODE ${MODE} TRAIN app)
add_custom_target(which ALL COMMAND echo uses $<TARGET_FILE:LLVMPGO::llvm-pgo>
                  COMMENT "Naming the tool")
