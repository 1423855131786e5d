# Included by the first project() of a nested build.

# Undoes a project's own choice of FETCHCONTENT_BASE_DIR, which would have the
# outer and the nested build compile their dependencies in one directory.
function(_llvm_pgo_keep_base_dir variable access)
  if(access STREQUAL "READ_ACCESS")
    set(${variable} "${CMAKE_BINARY_DIR}/_deps" PARENT_SCOPE)
  endif()
endfunction()

variable_watch(FETCHCONTENT_BASE_DIR _llvm_pgo_keep_base_dir)

if(LLVM_PGO_NESTED_EXTERNAL)
  cmake_policy(PUSH)
  cmake_policy(VERSION 3.24)
  include(ExternalProject)

  # Takes the commands from the steps whose results the mirror has from the
  # outer build. Arguments are passed on by name, so that none is split.
  function(ExternalProject_Add_Step name step) # cmake-lint: disable=C0103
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
    foreach(index RANGE ${last})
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
