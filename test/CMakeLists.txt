add_subdirectory(unit)
add_subdirectory(fuzz)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_custom_target(
  check-llvm-pgo
  COMMAND "${LLVM_TOOLS_BINARY_DIR}/lit" -sv "${CMAKE_CURRENT_BINARY_DIR}"
  COMMENT "Running the llvm-pgo tests"
  USES_TERMINAL VERBATIM)
add_dependencies(check-llvm-pgo llvm-pgo LLVMPGOUnitTests)

add_custom_target(
  check-llvm-pgo-newest-cmake
  COMMAND "${LLVM_TOOLS_BINARY_DIR}/lit" -sv "${CMAKE_CURRENT_BINARY_DIR}"
          --param newest-cmake --filter
          "Loop/build.test|modules/(one-line|forwarding|external|mirror-writes)"
  COMMENT "Running the package's main tests with the newest CMake"
  USES_TERMINAL VERBATIM)
add_dependencies(check-llvm-pgo-newest-cmake llvm-pgo)
