# Included by the first project() of a nested build.

# Undoes a project's own choice of FETCHCONTENT_BASE_DIR, which would have the
# outer and the nested build compile their dependencies in one directory.
function(_llvm_pgo_keep_base_dir variable access)
  if(access STREQUAL "READ_ACCESS")
    set(${variable} "${CMAKE_BINARY_DIR}/_deps" PARENT_SCOPE)
  endif()
endfunction()

variable_watch(FETCHCONTENT_BASE_DIR _llvm_pgo_keep_base_dir)
