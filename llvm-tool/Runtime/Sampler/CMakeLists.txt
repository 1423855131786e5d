# The library that `llvm-pgo record` preloads. Other processors get timer
# samples, which the recorder takes from outside the program.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  return()
endif()

find_package(zydis 4 REQUIRED CONFIG)

add_library(
  llvm-pgo-sampler MODULE
  Burst.cpp
  Children.cpp
  CodeCache.cpp
  CodeChanges.cpp
  Dispatcher.cpp
  Handlers.cpp
  Limits.cpp
  Modules.cpp
  Outbox.cpp
  Process.cpp
  Startup.cpp
  Switch.cpp
  Switch.S
  SystemCalls.cpp
  Thread.cpp
  ThreadCreation.cpp
  Ticker.cpp
  TickSignal.cpp
  Translator.cpp
  Windows.cpp
  Withdrawal.cpp)

# Puts the library `target` in a subdirectory of the sampler's resources.
function(_llvm_pgo_place_in_sampler target subdirectory)
  set(directory ${LLVM_PGO_RESOURCE_DIR}/sampler/${subdirectory})
  # The generator expression keeps a configuration's name out of the path.
  set_target_properties(
    ${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY
                         "$<1:${PROJECT_BINARY_DIR}/${directory}>")
  add_dependencies(llvm-pgo ${target})
  install(TARGETS ${target} LIBRARY DESTINATION ${directory})
endfunction()

set_target_properties(
  llvm-pgo-sampler
  PROPERTIES CXX_VISIBILITY_PRESET hidden
             VISIBILITY_INLINES_HIDDEN ON
             INSTALL_RPATH_USE_LINK_PATH ON)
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
_llvm_pgo_place_in_sampler(llvm-pgo-sampler glibc-hwcaps/x86-64-v2)

# Every descendant inherits LD_PRELOAD, whatever its loader, so that names an
# empty stub in a directory called $PLATFORM:
#
# - musl does not expand the name, and skips a missing file in silence.
# - A 32-bit glibc finds a stub of its own class.
# - A 64-bit glibc finds one that has the sampler as an auxiliary library, which
#   may be missing. Only glibc 2.33 and later look for it in glibc-hwcaps.
foreach(platform x86_64 haswell xeon_phi i586 i686)
  set(_stub llvm-pgo-preload-${platform})
  add_library(${_stub} MODULE Preload.S)
  set_target_properties(${_stub} PROPERTIES OUTPUT_NAME llvm-pgo-preload
                                            LINKER_LANGUAGE C)
  target_link_options(${_stub} PRIVATE -nostdlib)
  if(platform MATCHES "^i.86$")
    target_compile_options(${_stub} PRIVATE -m32)
    target_link_options(${_stub} PRIVATE -m32)
  else()
    set_target_properties(${_stub} PROPERTIES BUILD_WITH_INSTALL_RPATH ON
                                              INSTALL_RPATH "$ORIGIN/..")
    # Unlike DT_RUNPATH, DT_RPATH comes before the program's LD_LIBRARY_PATH.
    target_link_options(${_stub} PRIVATE LINKER:--disable-new-dtags
                        LINKER:--auxiliary=libllvm-pgo-sampler.so)
  endif()
  _llvm_pgo_place_in_sampler(${_stub} ${platform})
endforeach()
