# The library that `llvm-pgo record` preloads. Other processors get timer
# samples, which the recorder takes from outside the program.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  return()
endif()

find_package(zydis 4 REQUIRED CONFIG)

add_library(
  llvm-pgo-sampler MODULE
  Burst.cpp
  CodeCache.cpp
  Handlers.cpp
  Modules.cpp
  Outbox.cpp
  Process.cpp
  Sandbox.cpp
  Switch.S
  Thread.cpp
  Ticker.cpp
  Translator.cpp
  Windows.cpp)
# The generator expression keeps a configuration's name out of the path.
set(_directory "$<1:${PROJECT_BINARY_DIR}/${LLVM_PGO_RESOURCE_DIR}>")
set_target_properties(
  llvm-pgo-sampler
  PROPERTIES CXX_VISIBILITY_PRESET hidden
             VISIBILITY_INLINES_HIDDEN ON
             INSTALL_RPATH_USE_LINK_PATH ON
             LIBRARY_OUTPUT_DIRECTORY "${_directory}")
target_include_directories(llvm-pgo-sampler PRIVATE ../..)
# After a burst the floating-point modes are the program's, so the sampler
# keeps to integers.
target_compile_options(
  llvm-pgo-sampler
  PRIVATE -O2 -U_FORTIFY_SOURCE -fno-exceptions -fno-rtti -fno-stack-protector
          -ftls-model=initial-exec)
# A symbol must not be resolved lazily inside a signal handler.
target_link_options(llvm-pgo-sampler PRIVATE LINKER:-z,now LINKER:-z,defs
                    LINKER:--as-needed)
target_link_libraries(llvm-pgo-sampler PRIVATE Zydis::Zydis)
add_dependencies(llvm-pgo llvm-pgo-sampler)
install(TARGETS llvm-pgo-sampler LIBRARY DESTINATION ${LLVM_PGO_RESOURCE_DIR})
