# Included by the first project() of a nested build.

# Undoes a project's own choice of FETCHCONTENT_BASE_DIR, which would have the
# outer and the nested build compile their dependencies in one directory.
function(_llvm_pgo_keep_base_dir variable access)
  if(access STREQUAL "READ_ACCESS")
    set(${variable} "${CMAKE_BINARY_DIR}/_deps" PARENT_SCOPE)
  endif()
endfunction()

variable_watch(FETCHCONTENT_BASE_DIR _llvm_pgo_keep_base_dir)

# A command or a test may install this build. That stays in the mirror.
install(CODE "set(mirror [==[${LLVM_PGO_NESTED_DIRECTORY}/mirror]==])
get_filename_component(top \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}\" ABSOLUTE)
cmake_path(IS_PREFIX mirror \"\${top}\" inside)
if(NOT inside)
  set(ENV{DESTDIR} \"\${mirror}\$ENV{DESTDIR}\")
endif()" ALL_COMPONENTS)

# Leaves a file at a fixed path as the outer build has configured it. The
# template sees these variables, so they have our prefix.
# cmake-lint: disable=C0103
function(configure_file _llvm_pgo_input _llvm_pgo_output)
  set(_llvm_pgo_mirror "${LLVM_PGO_NESTED_DIRECTORY}/mirror")
  string(FIND "${_llvm_pgo_output}" "${_llvm_pgo_mirror}/" _llvm_pgo_position)
  if(IS_ABSOLUTE "${_llvm_pgo_output}" AND NOT _llvm_pgo_position EQUAL 0
     AND EXISTS "${_llvm_pgo_output}")
    string(PREPEND _llvm_pgo_output "${_llvm_pgo_mirror}")
  endif()
  _configure_file("${_llvm_pgo_input}" "${_llvm_pgo_output}" ${ARGN})
endfunction()

if(LLVM_PGO_NESTED_EXTERNAL)
  cmake_policy(PUSH)
  cmake_policy(VERSION 3.24)
  include(ExternalProject)

  # Takes the commands from the steps whose results the mirror has from the
  # outer build. Arguments are passed on by name, so that none is split.
  function(ExternalProject_Add_Step name step)
    set(dropped "")
    if(name IN_LIST LLVM_PGO_NESTED_EXTERNAL
       AND step MATCHES "^(download|update|patch)(_disconnected)?$")
      set(dropped COMMAND COMMENT ALWAYS LOG)
    endif()
    set(kept DEPENDEES DEPENDERS DEPENDS INDEPENDENT EXCLUDE_FROM_MAIN
        WORKING_DIRECTORY)
    set(keeps TRUE)
    set(code "")
    math(EXPR last "${ARGC} - 1")
    foreach(index RANGE 0 ${last} 1)
      if(dropped AND "${ARGV${index}}" IN_LIST dropped)
        set(keeps FALSE)
      elseif("${ARGV${index}}" IN_LIST kept)
        set(keeps TRUE)
      endif()
      if(keeps)
        string(APPEND code " \"\${ARGV${index}}\"")
      endif()
    endforeach()
    cmake_language(EVAL CODE "_ExternalProject_Add_Step(${code})")
  endfunction()
  cmake_policy(POP)
endif()
