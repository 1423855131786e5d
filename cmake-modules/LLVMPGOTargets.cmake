# From the names that users give to the project's targets. They know a program
# by its file, and in many projects that is the name of a library target.

# Gives the source directory and all that the project has added below it.
function(_llvm_pgo_list_directories result directory)
  set(directories "${directory}")
  get_directory_property(children DIRECTORY "${directory}" SUBDIRECTORIES)
  # A source directory may have been added twice.
  list(REMOVE_DUPLICATES children)
  foreach(child IN LISTS children)
    _llvm_pgo_list_directories(more "${child}")
    list(APPEND directories ${more})
  endforeach()
  set(${result} "${directories}" PARENT_SCOPE)
endfunction()

# Gives all of the project's targets that are compiled or, with the further
# argument UTILITY, all that are not.
function(_llvm_pgo_list_targets result)
  _llvm_pgo_list_directories(directories "${CMAKE_SOURCE_DIR}")
  set(targets "")
  foreach(directory IN LISTS directories)
    get_directory_property(names DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
    foreach(name IN LISTS names)
      get_property(type TARGET ${name} PROPERTY TYPE)
      if(type STREQUAL "${ARGN}" OR NOT (ARGN OR type STREQUAL "UTILITY"))
        list(APPEND targets ${name})
      endif()
    endforeach()
  endforeach()
  set(${result} "${targets}" PARENT_SCOPE)
endfunction()

# Gives the executables among the targets that follow `file`: those whose file
# has that name or, if it is empty, all of them.
function(_llvm_pgo_find_executables result file)
  set(found "")
  foreach(target IN LISTS ARGN)
    get_property(type TARGET ${target} PROPERTY TYPE)
    get_property(name TARGET ${target} PROPERTY RUNTIME_OUTPUT_NAME)
    if(NOT name)
      get_property(name TARGET ${target} PROPERTY OUTPUT_NAME)
    endif()
    if(type STREQUAL "EXECUTABLE" AND (file STREQUAL "" OR file STREQUAL name))
      list(APPEND found ${target})
    endif()
  endforeach()
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

# Fails over the wrong `name`, with the executables that it may have meant.
function(_llvm_pgo_fail_over_name caller name problem)
  _llvm_pgo_list_targets(targets)
  _llvm_pgo_find_executables(found "${name}" ${targets})
  set(hint "That file is built by")
  if(NOT found)
    _llvm_pgo_find_executables(found "" ${targets})
    set(hint "The project's executables include")
  endif()
  if(found)
    list(SUBLIST found 0 12 found)
    list(JOIN found ", " found)
    string(APPEND problem ".\n ${hint}: ${found}")
  endif()
  _llvm_pgo_fail("${caller}" "'${name}' ${problem}")
endfunction()

# Replaces an alias in the variable, and fails unless it names a built target.
function(_llvm_pgo_resolve_target variable caller)
  set(name "${${variable}}")
  if(NOT TARGET "${name}")
    _llvm_pgo_fail_over_name("${caller}" "${name}"
                             "is not a target of this project")
  endif()
  get_property(original TARGET ${name} PROPERTY ALIASED_TARGET)
  if(original)
    set(${variable} ${original} PARENT_SCOPE)
  endif()
endfunction()

# Puts its target in place of a run's program that is named by its file: one of
# the targets `linked`, or any that has the name of a library.
function(_llvm_pgo_resolve_program run caller linked)
  _llvm_pgo_get(${run} PROGRAM KEYWORD)
  set(type "")
  if(TARGET "${PROGRAM}")
    get_property(type TARGET ${PROGRAM} PROPERTY TYPE)
  endif()
  if(PROGRAM STREQUAL "" OR type STREQUAL "EXECUTABLE")
    return()
  elseif(type)
    _llvm_pgo_list_targets(linked)
  endif()
  _llvm_pgo_find_executables(found "${PROGRAM}" ${linked})
  list(LENGTH found count)
  if(count EQUAL 1)
    set_property(GLOBAL PROPERTY _llvm_pgo_${run}_PROGRAM ${found})
  elseif(type MATCHES "^(STATIC|OBJECT|INTERFACE)"
         AND LLVM_PGO_NESTED_STAGE STREQUAL "generate")
    # No sooner, as TRAIN_CACHE may be what turns the program on.
    _llvm_pgo_fail_over_name("${caller}" "${PROGRAM}"
                             "is a library, which ${KEYWORD} cannot run")
  endif()
endfunction()
