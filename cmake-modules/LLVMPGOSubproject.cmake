# llvm-pgo under add_subdirectory or FetchContent. The project's own compiler,
# flags and platform are not for the tool, and its checks are needed while the
# project is configured, so the tool gets a build of its own, there and then.

include("${CMAKE_CURRENT_LIST_DIR}/AddPGOTarget.cmake")
set(LLVM_PGO_EXECUTABLE "" CACHE FILEPATH
    "An installed llvm-pgo, to use instead of building one")
set(LLVM_PGO_HOST_OPTIONS "" CACHE STRING
    "Options for configuring the tool's build, such as -DLLVM_DIR=...")

# Builds the tool in `directory`, or records why that is not possible.
function(_llvm_pgo_build_tool source directory)
  find_program(LLVM_PGO_HOST_C NAMES clang-22 cc NO_CMAKE_FIND_ROOT_PATH)
  find_program(LLVM_PGO_HOST_CXX NAMES clang++-22 c++ NO_CMAKE_FIND_ROOT_PATH)
  set(cmake "${CMAKE_COMMAND}" -E env --unset=CFLAGS --unset=CXXFLAGS
      --unset=LDFLAGS --unset=CMAKE_TOOLCHAIN_FILE "${CMAKE_COMMAND}")
  string(REPLACE " Multi-Config" "" generator "${CMAKE_GENERATOR}")
  set(failed FALSE)
  if(NOT EXISTS "${directory}/bin/llvm-pgo")
    message(STATUS "Building llvm-pgo, once; this takes some minutes")
    execute_process(
      COMMAND ${cmake} -S "${source}" -B "${directory}" -G "${generator}"
              "-DCMAKE_C_COMPILER=${LLVM_PGO_HOST_C}"
              "-DCMAKE_CXX_COMPILER=${LLVM_PGO_HOST_CXX}"
              -DCMAKE_BUILD_TYPE=Release -DLLVM_PGO_INCLUDE_TESTS=OFF
              ${LLVM_PGO_HOST_OPTIONS}
      OUTPUT_QUIET ERROR_VARIABLE output RESULT_VARIABLE failed)
  endif()
  if(NOT failed)
    cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
    execute_process(
      COMMAND ${cmake} --build "${directory}" --parallel ${cores}
      OUTPUT_VARIABLE output ERROR_VARIABLE output RESULT_VARIABLE failed)
  endif()
  if(failed)
    set_property(GLOBAL PROPERTY _llvm_pgo_missing_tool "llvm-pgo could not be \
built. ${source}/integration/setup installs what it needs.\n${output}")
  else()
    _llvm_pgo_use_tool("${directory}/bin/llvm-pgo")
  endif()
endfunction()

_llvm_pgo_check_compilers(_llvm_pgo_not_clang)
if(LLVM_PGO_EXECUTABLE)
  _llvm_pgo_use_tool("${LLVM_PGO_EXECUTABLE}")
elseif(LLVM_PGO AND NOT _llvm_pgo_not_clang)
  _llvm_pgo_build_tool("${CMAKE_CURRENT_SOURCE_DIR}"
                       "${CMAKE_CURRENT_BINARY_DIR}/host")
endif()
