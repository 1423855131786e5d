#[=======================================================================[.rst:
AddPGOTarget
------------

.. command:: add_pgo_target

  Builds ``<target>``, and every library and object of the project that goes
  into it, with profile-guided optimization::

    add_pgo_target(<target>
      [MODE cs|instr|autofdo|csspgo|tune]
      [TRAIN <command> [<arg>...]]...
      [TRAIN_TESTS [<ctest-arg>...]]
      [TRAIN_CACHE <variable=value>...]
      [PROFILE <file>]
      [BENCHMARK <command> [<arg>...]]
      [LTO thin|full|off]
      [PASSES on|off]
      [BOLT] [PARALLEL]
      [ALSO <target>...] [EXCLUDE <target>...]
      [TIMEOUT <seconds>] [STOP_AFTER <seconds>]
      [WORKING_DIRECTORY <dir>]
      [ENVIRONMENT <name=value>...]
      [DEPENDS <file-or-target>...])

  ``docs/cmake.md`` is the reference. A call only declares: the targets are
  looked at when configuration ends, so they may be defined or linked later.
#]=======================================================================]

include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.24)

set(LLVM_PGO AUTO CACHE STRING "Profile-guided optimization: AUTO, ON or OFF")
set_property(CACHE LLVM_PGO PROPERTY STRINGS AUTO ON OFF)
set(LLVM_PGO_RETRAIN AUTO CACHE STRING
    "Train again after a change: AUTO (once the profile is stale), ON or OFF")
set_property(CACHE LLVM_PGO_RETRAIN PROPERTY STRINGS AUTO ON OFF)
option(LLVM_PGO_VERIFY "Run training again on the finished program" ON)
option(LLVM_PGO_PAIRED "Time two builds at once on one core, not in turn" OFF)
set(LLVM_PGO_MAX_STALE "" CACHE STRING
    "The percentage of a PROFILE that may be stale before the build fails")
set(LLVM_PGO_TUNE_BUDGET 600 CACHE STRING "Seconds that MODE tune may search")

include("${CMAKE_CURRENT_LIST_DIR}/LLVMPGOBolt.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/LLVMPGOChecks.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/LLVMPGODriver.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/LLVMPGOExternal.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/LLVMPGOGroups.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/LLVMPGOManifest.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/LLVMPGONested.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/LLVMPGOToolchain.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/LLVMPGOWiring.cmake")

# Call number N keeps each keyword in the global property _llvm_pgo_N_<KEYWORD>.
# Each of its commands is a "run" R, with properties _llvm_pgo_R_KEYWORD,
# _PROGRAM and _ARGUMENTS. Users' words never go into a list, which would split
# or drop some: they are kept as fields of the manifest.
function(add_pgo_target target)
  get_property(calls GLOBAL PROPERTY _llvm_pgo_calls)
  list(LENGTH calls call)
  set_property(GLOBAL APPEND PROPERTY _llvm_pgo_calls ${call})
  set(prefix _llvm_pgo_${call})
  set_property(GLOBAL PROPERTY ${prefix}_ROOT "${target}")
  set_property(GLOBAL PROPERTY ${prefix}_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
  set_property(GLOBAL PROPERTY ${prefix}_BUILD "${CMAKE_CURRENT_BINARY_DIR}")

  set(keywords MODE LTO PASSES PROFILE TIMEOUT STOP_AFTER WORKING_DIRECTORY
      TRAIN TRAIN_TESTS BENCHMARK TRAIN_CACHE ENVIRONMENT ALSO EXCLUDE DEPENDS
      BOLT PARALLEL)
  set(keyword "")
  set(count 0)
  set(index 1)
  while(index LESS ARGC)
    if("${ARGV${index}}" IN_LIST keywords)
      _llvm_pgo_end_keyword("${target}" "${keyword}" ${count})
      set(keyword ${ARGV${index}})
      set(count 0)
      set(run ${call}_${index})
      if(keyword MATCHES "^(TRAIN|TRAIN_TESTS|BENCHMARK)$")
        set_property(GLOBAL APPEND PROPERTY ${prefix}_RUNS ${run})
        set_property(GLOBAL PROPERTY _llvm_pgo_${run}_KEYWORD ${keyword})
      elseif(keyword MATCHES "^(BOLT|PARALLEL)$")
        set_property(GLOBAL PROPERTY ${prefix}_${keyword} TRUE)
        set(keyword "")
      endif()
    else()
      _llvm_pgo_add_word(${call} "${run}" "${keyword}" ${count}
                         "${ARGV${index}}")
      math(EXPR count "${count} + 1")
    endif()
    math(EXPR index "${index} + 1")
  endwhile()
  _llvm_pgo_end_keyword("${target}" "${keyword}" ${count})

  _llvm_pgo_get(${call} RUNS PROFILE DEPENDS)
  if(NOT RUNS AND NOT PROFILE)
    _llvm_pgo_fail("${target}" "give it TRAIN, TRAIN_TESTS or PROFILE")
  endif()
  if(DEFINED LLVM_PGO_NESTED_GROUP)
    # Only this directory can see the rules that generate its files.
    add_custom_target(llvm-pgo-inputs-${call} DEPENDS ${DEPENDS}
                      COMMENT "Made the inputs of training")
  endif()
  if(call EQUAL 0)
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _llvm_pgo_wait)
  endif()
endfunction()

# Stores a word that follows the keyword and `count` other words.
function(_llvm_pgo_add_word call run keyword count word)
  _llvm_pgo_get(${call} ROOT DIR)
  string(ASCII 31 field)
  set(property _llvm_pgo_${call}_${keyword})
  if(keyword MATCHES "^(TRAIN|BENCHMARK)$" AND count EQUAL 0)
    set_property(GLOBAL PROPERTY _llvm_pgo_${run}_PROGRAM "${word}")
  elseif(keyword MATCHES "^(TRAIN|TRAIN_TESTS|BENCHMARK)$")
    set_property(GLOBAL APPEND_STRING PROPERTY _llvm_pgo_${run}_ARGUMENTS
                 "${field}${word}")
  elseif(keyword MATCHES "^(TRAIN_CACHE|ENVIRONMENT)$")
    if(NOT word MATCHES "^[^=]+=")
      _llvm_pgo_fail("${ROOT}" "${keyword} takes name=value, not '${word}'")
    endif()
    set_property(GLOBAL APPEND_STRING PROPERTY ${property} "${field}${word}")
  elseif(keyword MATCHES "^(ALSO|EXCLUDE|DEPENDS)$")
    set_property(GLOBAL APPEND PROPERTY ${property} "${word}")
  elseif(keyword STREQUAL "" OR count GREATER 0)
    _llvm_pgo_fail("${ROOT}" "unexpected argument '${word}'")
  else()
    set(takes_MODE "cs|instr|autofdo|csspgo|tune")
    set(takes_LTO "thin|full|off")
    set(takes_PASSES "on|off")
    if(keyword STREQUAL "PROFILE")
      cmake_path(ABSOLUTE_PATH word BASE_DIRECTORY "${DIR}" NORMALIZE)
    elseif(keyword MATCHES "^(MODE|LTO|PASSES)$")
      string(TOLOWER "${word}" word)
      if(NOT word MATCHES "^(${takes_${keyword}})$")
        _llvm_pgo_fail("${ROOT}"
                       "${keyword} takes ${takes_${keyword}}, not '${word}'")
      endif()
    elseif(keyword MATCHES "^(TIMEOUT|STOP_AFTER)$"
           AND NOT word MATCHES "^[0-9]*\\.?[0-9]+$")
      _llvm_pgo_fail("${ROOT}" "${keyword} takes seconds, not '${word}'")
    endif()
    set_property(GLOBAL PROPERTY ${property} "${word}")
  endif()
endfunction()

# Checks a keyword that was followed by `count` words. A list may be empty.
function(_llvm_pgo_end_keyword target keyword count)
  set(lists "TRAIN_TESTS|TRAIN_CACHE|ENVIRONMENT|ALSO|EXCLUDE|DEPENDS")
  if(keyword AND count EQUAL 0 AND NOT keyword MATCHES "^(${lists})$")
    _llvm_pgo_fail("${target}" "${keyword} needs a value")
  endif()
endfunction()

# Sets a variable for each key that is named, from a call or a run.
function(_llvm_pgo_get owner)
  foreach(key IN LISTS ARGN)
    get_property(value GLOBAL PROPERTY _llvm_pgo_${owner}_${key})
    set(${key} "${value}" PARENT_SCOPE)
  endforeach()
endfunction()

# Ends configuration with a message about the call for the target.
function(_llvm_pgo_fail target text)
  message(FATAL_ERROR "add_pgo_target(${target}): ${text}")
endfunction()

# Has builds run the given llvm-pgo, unless one has been chosen already.
function(_llvm_pgo_use_tool tool)
  if(TARGET LLVMPGO::llvm-pgo)
    return()
  endif()
  set_property(GLOBAL PROPERTY _llvm_pgo_tool "${tool}")
  add_executable(LLVMPGO::llvm-pgo IMPORTED GLOBAL)
  set_property(TARGET LLVMPGO::llvm-pgo PROPERTY IMPORTED_LOCATION "${tool}")
  cmake_path(SET helper NORMALIZE "${tool}/../../lib/llvm-pgo/lit")
  set(LLVMPGO_LIT_DIR "${helper}" CACHE INTERNAL "Where the lit helper is")
endfunction()

# Goes to the back of the queue, behind what the project has deferred.
function(_llvm_pgo_wait)
  cmake_language(DEFER CALL _llvm_pgo_finish)
endfunction()

# Acts on all the calls, now that every target is known.
function(_llvm_pgo_finish)
  if(DEFINED LLVM_PGO_NESTED_GROUP)
    _llvm_pgo_wire_nested_build()
  elseif(LLVM_PGO)
    _llvm_pgo_wire_outer_build()
  endif()
endfunction()

cmake_policy(POP)
