# The BOLT keyword. The work is done in a linker launcher, which, unlike a
# POST_BUILD step, can be given to a target in any directory, and has finished
# before the project's own steps copy or strip the file.

# Gives why BOLT cannot be used, or "".
function(_llvm_pgo_check_bolt result)
  set(${result} "" PARENT_SCOPE)
  if(CMAKE_CROSSCOMPILING
     AND NOT CMAKE_SYSTEM_PROCESSOR STREQUAL CMAKE_HOST_SYSTEM_PROCESSOR)
    set(${result} "BOLT cannot profile a program for another processor."
        PARENT_SCOPE)
    return()
  endif()
  find_program(LLVM_PGO_BOLT NAMES llvm-bolt-22 llvm-bolt
               DOC "The llvm-bolt that add_pgo_target runs"
               NO_CMAKE_FIND_ROOT_PATH)
  execute_process(COMMAND "${LLVM_PGO_BOLT}" --version OUTPUT_VARIABLE version
                  ERROR_QUIET)
  if(NOT version MATCHES "LLVM version ([0-9]+)" OR CMAKE_MATCH_1 LESS 22)
    set(${result} "llvm-bolt 22 was not found. Install it (Debian: bolt-22 \
libbolt-22-dev), or set LLVM_PGO_BOLT to its path." PARENT_SCOPE)
  endif()
endfunction()

# Gives the group's executables and shared libraries that BOLT is to rewrite.
function(_llvm_pgo_find_bolt_targets result group)
  _llvm_pgo_get(${group} CALLS MEMBERS)
  set(in_group "${MEMBERS}")
  set(targets "")
  foreach(call IN LISTS CALLS)
    _llvm_pgo_get(${call} ROOT ALSO BOLT RUNS)
    if(NOT BOLT)
      continue()
    endif()
    _llvm_pgo_find_members(unused reached ${ROOT} ${ALSO})
    set(linked "")
    foreach(member IN LISTS reached)
      if(member IN_LIST in_group)
        list(APPEND linked ${member})
      endif()
    endforeach()
    if(NOT linked)
      _llvm_pgo_fail(${ROOT} "BOLT needs an executable or a shared library")
    elseif(NOT RUNS)
      _llvm_pgo_fail(${ROOT} "BOLT needs TRAIN or TRAIN_TESTS, even with \
PROFILE: it profiles each file that is linked")
    endif()
    list(APPEND targets ${linked})
  endforeach()
  list(REMOVE_DUPLICATES targets)
  set(${result} "${targets}" PARENT_SCOPE)
endfunction()

# Has BOLT rewrite those targets, in the configurations where the generator
# expression `condition` holds. If it does, this sets the group's keys
# BOLT_PROGRAM and BOLT_TARGETS.
function(_llvm_pgo_add_bolt group home condition)
  _llvm_pgo_find_bolt_targets(targets ${group})
  if(NOT targets)
    return()
  endif()
  _llvm_pgo_check_bolt(problem)
  if(problem)
    _llvm_pgo_get(${group} ROOT)
    _llvm_pgo_give_up(${ROOT} BOLT "${problem}")
    return()
  endif()
  set_property(GLOBAL PROPERTY _llvm_pgo_${group}_BOLT_PROGRAM
               "${LLVM_PGO_BOLT}")
  set_property(GLOBAL PROPERTY _llvm_pgo_${group}_BOLT_TARGETS "${targets}")
  foreach(target IN LISTS targets)
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS
                 "$<${condition}:${home}/$<CONFIG>/bolt.inputs>")
  endforeach()
endfunction()
