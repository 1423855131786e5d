# A tool with a lit suite, which is also its training. The suite uses llvm-pgo
# too, through the lit helper.
cmake_minimum_required(VERSION 3.24)
project(LitSuiteExample C)

find_package(LLVMPGO REQUIRED)
find_program(LIT lit HINTS /usr/lib/llvm-22/bin REQUIRED)
find_program(FILECHECK FileCheck HINTS /usr/lib/llvm-22/bin REQUIRED)

add_executable(collatz collatz.c)

# Each build writes a configuration that names its own collatz, so the suite
# of the training build runs the instrumented one.
configure_file(test/lit.site.cfg.py.in lit.site.cfg.py.in @ONLY)
file(GENERATE OUTPUT test/lit.site.cfg.py
     INPUT "${CMAKE_CURRENT_BINARY_DIR}/lit.site.cfg.py.in")
add_pgo_target(collatz TRAIN "${LIT}" -v test --filter-out=sampled DEPENDS test)

add_custom_target(check COMMAND LLVMPGO::llvm-pgo --version
                  COMMAND "${LIT}" -v test DEPENDS collatz
                  COMMENT "Running the tests" VERBATIM)
