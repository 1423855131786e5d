# What happens once a group is built: the report of a stale PROFILE, and the
# verification of the finished program. Where one link waits for all that they
# need, they are part of it. Otherwise they are a default target of their own.

# Gives the default executables that hold the group's code.
function(_llvm_pgo_find_users result group)
  _llvm_pgo_get(${group} MEMBERS)
  _llvm_pgo_list_targets(targets)
  _llvm_pgo_find_executables(programs "" ${targets})
  set(users "")
  foreach(program IN LISTS programs)
    get_property(excluded TARGET ${program} PROPERTY EXCLUDE_FROM_ALL)
    _llvm_pgo_find_members(inputs unused ${program})
    _llvm_pgo_overlap(uses "${inputs}" "${MEMBERS}")
    if(uses AND NOT excluded)
      list(APPEND users ${program})
    endif()
  endforeach()
  set(${result} "${users}" PARENT_SCOPE)
endfunction()

# Sets the group's keys LAST_LINK, VERIFIES_AT_LINK and NEEDED: the targets
# outside it that the finished program may look for. Its commands name `used`.
function(_llvm_pgo_place_checks group used)
  _llvm_pgo_get(${group} ROOT ROOTS CALLS MEMBERS LINKED PROFILE)
  foreach(call IN LISTS CALLS)
    _llvm_pgo_get(${call} DEPENDS)
    list(APPEND used ${DEPENDS})
  endforeach()
  set(NEEDED "")
  foreach(name IN LISTS used)
    if(TARGET "${name}" AND LLVM_PGO_VERIFY AND NOT (PROFILE AND LINKED))
      _llvm_pgo_resolve_target(name ${ROOT})
      get_property(imported TARGET ${name} PROPERTY IMPORTED)
      if(NOT imported AND NOT name IN_LIST MEMBERS)
        list(APPEND NEEDED ${name})
      endif()
    endif()
  endforeach()

  # Only the links of C and C++ have a launcher.
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  list(FILTER languages EXCLUDE REGEX "^(C|CXX|ASM.*|RC|NONE)$")
  set(LAST_LINK "")
  set(VERIFIES_AT_LINK 0)
  if(ROOTS STREQUAL ROOT AND ROOT IN_LIST LINKED AND NOT languages)
    set(LAST_LINK ${ROOT})
    string(COMPARE EQUAL "${NEEDED}" "" VERIFIES_AT_LINK)
  endif()
  foreach(key LAST_LINK VERIFIES_AT_LINK NEEDED)
    set_property(GLOBAL PROPERTY _llvm_pgo_${group}_${key} "${${key}}")
  endforeach()
endfunction()

# Adds the checks, and <target>-pgo-check for those that no link does.
function(_llvm_pgo_add_checks group home condition)
  _llvm_pgo_get(${group} ROOT MEMBERS LAST_LINK VERIFIES_AT_LINK NEEDED)
  set(manifest "$<${condition}:${home}/$<CONFIG>/manifest>")
  if(LAST_LINK)
    set_property(TARGET ${ROOT} APPEND PROPERTY LINK_DEPENDS "${manifest}")
  endif()
  if(VERIFIES_AT_LINK)
    add_custom_target(${ROOT}-pgo-check COMMENT "Checked ${ROOT}")
    add_dependencies(${ROOT}-pgo-check ${ROOT})
    return()
  endif()
  _llvm_pgo_step(command check "${home}" "${condition}")
  add_custom_command(
    OUTPUT "${home}/$<CONFIG>/check.stamp"
    COMMAND ${command}
    COMMAND "${CMAKE_COMMAND}" -E touch "${home}/$<CONFIG>/check.stamp"
    DEPENDS ${MEMBERS} ${NEEDED} "${manifest}"
    COMMENT "Checking ${ROOT}"
    VERBATIM)
  add_custom_target(${ROOT}-pgo-check ALL
                    DEPENDS "${home}/$<CONFIG>/check.stamp"
                    COMMENT "Checked ${ROOT}")
endfunction()
