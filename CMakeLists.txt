cmake_minimum_required(VERSION 3.24)
project(LLVMPGO VERSION 0.1.0 LANGUAGES C CXX ASM)

option(LLVM_PGO_INCLUDE_TESTS "Add the check-llvm-pgo target" ON)
option(LLVM_PGO_LINK_LLVM_DYLIB "Link libLLVM.so, which starts more slowly" OFF)
option(LLVM_PGO_BUILD_FUZZERS "Build the fuzzers, with ASan and UBSan" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
list(APPEND CMAKE_MODULE_PATH "${LLVM_CMAKE_DIR}")
set(LLVM_BUILD_TOOLS ON)
set(LLVM_LINK_LLVM_DYLIB ${LLVM_PGO_LINK_LLVM_DYLIB})
set(LLVM_RUNTIME_OUTPUT_INTDIR "${PROJECT_BINARY_DIR}/bin")
set(LLVM_LIBRARY_OUTPUT_INTDIR "${PROJECT_BINARY_DIR}/lib")
include(AddLLVM)

# The build tree has the layout of an installation, so the tool finds its
# resources by one rule: see Support/Resources.h.
set(LLVM_PGO_RESOURCE_DIR lib/llvm-pgo)

add_compile_options(-Wall -Wextra -Wno-unused-parameter)
# clang reports that libstdc++ 12's own stable_sort calls a deprecated function.
add_compile_options(-Wno-deprecated-declarations)
add_subdirectory(llvm-tool)
if(LLVM_PGO_INCLUDE_TESTS)
  add_subdirectory(test)
endif()
