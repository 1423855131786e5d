# Part of the install script. A static library that was built for LTO holds
# bitcode beside its machine code, and a linker with an older LLVM fails on it,
# so the installed copy loses the bitcode.

include_guard(GLOBAL)

# Removes the bitcode from the archives and objects that have been installed.
function(_llvm_pgo_remove_bitcode variable access)
  if(NOT access STREQUAL "MODIFIED_ACCESS")
    return()
  endif()
  set(files "${CMAKE_INSTALL_MANIFEST_FILES}")
  list(FILTER files INCLUDE REGEX "\\.[ao]$")
  foreach(file IN LISTS files)
    set(path "$ENV{DESTDIR}${file}")
    file(STRINGS "${path}" found REGEX "\\.llvm\\.lto$" LIMIT_COUNT 1)
    if(found AND NOT IS_SYMLINK "${path}")
      execute_process(
        COMMAND "${_llvm_pgo_objcopy}" --remove-section=.llvm.lto "${path}"
        COMMAND_ERROR_IS_FATAL ANY)
    endif()
  endforeach()
endfunction()

# The script sets this last. Our own rule is not last in a project that asks for
# CMake before 3.14, where subdirectories come after their parent.
variable_watch(CMAKE_INSTALL_MANIFEST_CONTENT _llvm_pgo_remove_bitcode)
