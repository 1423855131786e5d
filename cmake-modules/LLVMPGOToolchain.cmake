# Finds out, at configure time, whether the toolchain can optimize a group.

# Sets a variable of each name to its value in the target's directory, which
# may have enabled languages that the top directory has not.
function(_llvm_pgo_import_variables target)
  get_property(directory TARGET ${target} PROPERTY SOURCE_DIR)
  foreach(name IN LISTS ARGN)
    get_directory_property(value DIRECTORY "${directory}" DEFINITION ${name})
    set(${name} "${value}" PARENT_SCOPE)
  endforeach()
endfunction()

# Gives the command that compiles for the target's platform.
function(_llvm_pgo_find_compiler result target)
  _llvm_pgo_import_variables(${target} CMAKE_C_COMPILER_ID)
  set(stem CMAKE_CXX)
  if(CMAKE_C_COMPILER_ID)
    set(stem CMAKE_C)
  endif()
  _llvm_pgo_import_variables(
    ${target} ${stem}_COMPILER ${stem}_COMPILER_ARG1 ${stem}_COMPILER_TARGET
    ${stem}_COMPILER_EXTERNAL_TOOLCHAIN ${stem}_FLAGS)
  separate_arguments(first UNIX_COMMAND "${${stem}_COMPILER_ARG1}")
  separate_arguments(flags UNIX_COMMAND "${${stem}_FLAGS}")
  set(words "${${stem}_COMPILER}" ${first}
      "--target=${${stem}_COMPILER_TARGET}"
      "--gcc-toolchain=${${stem}_COMPILER_EXTERNAL_TOOLCHAIN}"
      "--sysroot=${CMAKE_SYSROOT}")
  list(FILTER words EXCLUDE REGEX "=$")
  set(${result} ${words} ${flags} PARENT_SCOPE)
endfunction()

# Gives why the compilers are not one clang, or "".
function(_llvm_pgo_check_compilers result)
  set(${result} "" PARENT_SCOPE)
  set(versions "${CMAKE_C_COMPILER_VERSION} and ${CMAKE_CXX_COMPILER_VERSION}")
  if(versions MATCHES "^([0-9]+)[^ ]* and ([0-9]+)"
     AND NOT CMAKE_MATCH_1 EQUAL CMAKE_MATCH_2)
    set(${result} "the C and C++ compilers are versions ${versions}. Use one \
clang for both." PARENT_SCOPE)
  endif()
  foreach(language C CXX)
    set(vendor "${CMAKE_${language}_COMPILER_ID}")
    if(vendor AND NOT vendor STREQUAL "Clang")
      set(${result} "the ${language} compiler is ${vendor}, not clang. Install \
clang 19 to 22 (Debian: clang-22), and configure a new build directory with \
-DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22." PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

# Gives the flags that choose how the target is linked.
function(_llvm_pgo_find_link_flags result target)
  _llvm_pgo_import_variables(${target} CMAKE_EXE_LINKER_FLAGS)
  # What goes to the linker itself, such as a script, may suit no other program.
  string(REGEX REPLACE " (-Wl,|-Xlinker +|-T *)(\"[^\"]*\"|[^ ])+" "" flags
                       " ${CMAKE_EXE_LINKER_FLAGS}")
  separate_arguments(flags UNIX_COMMAND "${flags}")
  list(FILTER flags EXCLUDE REGEX "^LINKER:")
  get_property(options TARGET ${target} PROPERTY LINK_OPTIONS)
  list(FILTER options INCLUDE REGEX "^(-fuse-ld|--ld-path)=")
  get_property(type TARGET ${target} PROPERTY LINKER_TYPE)
  if(type MATCHES "^(LLD|BFD|GOLD|MOLD)$")
    string(TOLOWER "-fuse-ld=${type}" option)
    list(PREPEND options ${option})
  endif()
  set(${result} ${flags} ${options} PARENT_SCOPE)
endfunction()

# Gives 1 if one of the group's links may have a linker script, or else 0. The
# compiler has to know, as a script may name the sections that code is in.
function(_llvm_pgo_has_linker_script result group)
  _llvm_pgo_get(${group} ROOT MEMBERS LINKED)
  _llvm_pgo_import_variables(${ROOT} CMAKE_EXE_LINKER_FLAGS
                             CMAKE_SHARED_LINKER_FLAGS)
  set(flags ";${CMAKE_EXE_LINKER_FLAGS};${CMAKE_SHARED_LINKER_FLAGS}")
  foreach(target IN LISTS LINKED)
    foreach(property LINK_OPTIONS LINK_FLAGS LINK_LIBRARIES LINK_DEPENDS)
      get_property(more TARGET ${target} PROPERTY ${property})
      string(APPEND flags ";${more}")
    endforeach()
  endforeach()
  foreach(target IN LISTS MEMBERS)
    get_property(more TARGET ${target} PROPERTY INTERFACE_LINK_OPTIONS)
    string(APPEND flags ";${more}")
  endforeach()
  set(${result} 0 PARENT_SCOPE)
  if("${flags};" MATCHES "[ ;,:](-T|--?script)|\\.lds?[ ;>]")
    set(${result} 1 PARENT_SCOPE)
  endif()
endfunction()

# Gives why the group's training cannot run on this machine, or "".
function(_llvm_pgo_check_emulator result group)
  set(${result} "" PARENT_SCOPE)
  _llvm_pgo_get(${group} ROOT MODE PROFILE RUNS)
  if(PROFILE OR NOT CMAKE_CROSSCOMPILING
     OR CMAKE_SYSTEM_PROCESSOR STREQUAL CMAKE_HOST_SYSTEM_PROCESSOR)
    return()
  endif()
  if(MODE MATCHES "^(autofdo|csspgo)$")
    set(${result} "MODE ${MODE} cannot sample a program for another processor. \
Use MODE cs, or record on that machine and give PROFILE." PARENT_SCOPE)
  endif()
  foreach(run IN LISTS RUNS)
    _llvm_pgo_resolve_command(kind words ${group} ${run})
    if(kind STREQUAL "program")
      set(${result} "${ROOT} is built for another processor. Set \
CMAKE_CROSSCOMPILING_EMULATOR (Debian: qemu-user)." PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

# Gives why the group cannot be optimized, or "". A success is remembered.
function(_llvm_pgo_check_toolchain result group)
  _llvm_pgo_get(${group} ROOT LTO)
  _llvm_pgo_import_variables(${ROOT} CMAKE_C_COMPILER_ID CMAKE_CXX_COMPILER_ID
                             CMAKE_C_COMPILER_VERSION
                             CMAKE_CXX_COMPILER_VERSION)
  _llvm_pgo_check_compilers(problem)
  if(NOT problem)
    _llvm_pgo_check_emulator(problem ${group})
  endif()
  if(NOT problem)
    get_property(problem GLOBAL PROPERTY _llvm_pgo_missing_tool)
  endif()
  if(NOT problem)
    _llvm_pgo_find_compiler(compiler ${ROOT})
    _llvm_pgo_find_link_flags(flags ${ROOT})
    get_property(tool GLOBAL PROPERTY _llvm_pgo_tool)
    set(check "${tool}" doctor --check --lto=${LTO} -- ${compiler} ${flags})
    string(MD5 key "${check}")
    if(NOT DEFINED CACHE{LLVM_PGO_CHECKED_${key}})
      execute_process(COMMAND ${check} RESULT_VARIABLE status
                      ERROR_VARIABLE problem)
      if(status EQUAL 0)
        set(problem "")
        set(LLVM_PGO_CHECKED_${key} ON CACHE INTERNAL "The toolchain works")
      else()
        string(REPLACE "\n" "\n " problem "llvm-pgo doctor failed \
(${status}):\n${problem}")
      endif()
    endif()
  endif()
  set(${result} "${problem}" PARENT_SCOPE)
endfunction()
