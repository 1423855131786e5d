cmake_minimum_required(VERSION 3.24)
if(NOT CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  include(cmake-modules/LLVMPGOSubproject.cmake)
  return()
endif()

# As Debian builds the LLVM libraries, where most of the time is spent.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "Flags for Release")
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

# Puts the files in `destination`, in the build tree and when installed.
function(llvm_pgo_add_data destination)
  foreach(file IN LISTS ARGN)
    cmake_path(GET file FILENAME name)
    configure_file(${file} "${PROJECT_BINARY_DIR}/${destination}/${name}"
                   COPYONLY)
  endforeach()
  install(FILES ${ARGN} DESTINATION ${destination})
endfunction()

add_compile_options(-Wall -Wextra -Wno-unused-parameter)
# clang reports that libstdc++ 12's own stable_sort calls a deprecated function.
add_compile_options(-Wno-deprecated-declarations)
add_subdirectory(llvm-tool)
add_subdirectory(cmake-modules)
add_subdirectory(integration)
if(LLVM_PGO_INCLUDE_TESTS)
  add_subdirectory(test)
endif()

set(CPACK_PACKAGE_NAME llvm-pgo)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY
    "Profile-guided optimization in one line of CMake")
set(CPACK_PACKAGE_CONTACT "The llvm-pgo maintainers")
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-22 | clang-19, cmake, ninja-build")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bolt-22, graphviz")
# The plug-in for GNU linkers is only loaded beside clang 22, which brings
# libLLVM, so the package must not ask for that.
if(NOT LLVM_PGO_LINK_LLVM_DYLIB)
  set(CPACK_PROJECT_CONFIG_FILE "${PROJECT_BINARY_DIR}/Dependencies.cmake")
  file(WRITE "${CPACK_PROJECT_CONFIG_FILE}"
       "set(SHLIBDEPS_EXECUTABLE dpkg-shlibdeps -xlibllvm22)\n")
endif()
include(CPack)
