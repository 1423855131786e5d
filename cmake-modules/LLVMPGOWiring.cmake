# Makes the build that the user configured depend on a profile.
#
# A group's files are in <build>/<target>.pgo/<config>. A step that always runs
# brings them up to date, and touches only those that change. The driver names
# them in each object's depfile. They are byproducts of the step, or Ninja would
# be one build late.

# Gives the command for a step, which does nothing where `condition` is false.
# Further arguments are its options.
function(_llvm_pgo_step result step home condition)
  get_property(tool GLOBAL PROPERTY _llvm_pgo_tool)
  string(REPLACE "," "$<COMMA>" tool "${tool}")
  set(${result} "$<IF:${condition},${tool},true>" step-${step} ${ARGN}
      "${home}/$<CONFIG>/manifest" PARENT_SCOPE)
endfunction()

# Adds <target>-pgo-train and the like, which need `used` to be built.
function(_llvm_pgo_add_user_targets group home condition used)
  _llvm_pgo_get(${group} ROOT ROOTS CALLS MODE)
  set(name ${ROOT})
  set(suffixes train compare report)
  if(MODE STREQUAL "tune")
    list(APPEND suffixes tune)
  endif()
  foreach(suffix IN LISTS suffixes)
    if(suffix MATCHES "train|tune")
      _llvm_pgo_step(command update "${home}" "${condition}" --force=${suffix})
    else()
      _llvm_pgo_step(command ${suffix} "${home}" "${condition}")
    endif()
    add_custom_target(${name}-pgo-${suffix} COMMAND ${command}
                      COMMENT "Running ${name}-pgo-${suffix}"
                      USES_TERMINAL VERBATIM)
    if(suffix MATCHES "compare|report")
      add_dependencies(${name}-pgo-${suffix} ${ROOTS} ${used})
    endif()
  endforeach()
  foreach(call IN LISTS CALLS)
    _llvm_pgo_get(${call} ROOT)
    foreach(suffix IN LISTS suffixes ITEMS check)
      if(NOT TARGET ${ROOT}-pgo-${suffix})
        add_custom_target(${ROOT}-pgo-${suffix} COMMENT "Ran it for ${name}")
        add_dependencies(${ROOT}-pgo-${suffix} ${name}-pgo-${suffix})
      endif()
    endforeach()
  endforeach()
endfunction()

# Optimizes the group in the configurations that follow its number.
function(_llvm_pgo_wire_group group)
  _llvm_pgo_get(${group} ROOT MEMBERS LINKED)
  set(home "${CMAKE_BINARY_DIR}/${ROOT}.pgo")
  set(directory "${home}/$<CONFIG>")
  string(JOIN "," condition ${ARGN})
  set(condition "$<CONFIG:${condition}>")
  # An editor that reads compile_commands.json needs this before any build.
  foreach(config IN LISTS ARGN)
    file(WRITE "${home}/${config}/llvm-pgo.rsp" "")
  endforeach()

  _llvm_pgo_add_bolt(${group} "${home}" "${condition}")
  _llvm_pgo_write_manifest(used ${group} "${directory}/manifest" "${condition}"
                           FALSE)
  _llvm_pgo_list_plan(plan "${directory}")
  _llvm_pgo_step(command update "${home}" "${condition}")
  add_custom_target(
    ${ROOT}-pgo-profile
    COMMAND ${command}
    BYPRODUCTS ${plan} "${directory}/bolt.inputs"
    COMMENT "Checking that the profile of ${ROOT} is up to date"
    USES_TERMINAL VERBATIM)
  foreach(member IN LISTS MEMBERS)
    add_dependencies(${member} ${ROOT}-pgo-profile)
  endforeach()
  _llvm_pgo_drive_compiles("${MEMBERS}" "${directory}" "${condition}")
  _llvm_pgo_drive_links("${LINKED}" "${directory}" "${condition}")
  _llvm_pgo_add_checks(${group} "${home}" "${condition}")
  _llvm_pgo_add_user_targets(${group} "${home}" "${condition}" "${used}")
  _llvm_pgo_get(${group} EXTERNAL)
  foreach(suffix profile train tune)
    if(EXTERNAL AND TARGET ${ROOT}-pgo-${suffix})
      add_dependencies(${ROOT}-pgo-${suffix} ${EXTERNAL})
    endif()
  endforeach()
endfunction()

# Keeps what nested builds need of the environment, which a preset may have set.
function(_llvm_pgo_save_environment)
  get_property(tool GLOBAL PROPERTY _llvm_pgo_tool)
  _llvm_pgo_list_directories(directories "${CMAKE_SOURCE_DIR}")
  execute_process(
    COMMAND "${tool}" step-environment "${CMAKE_BINARY_DIR}" ${directories}
            ${CMAKE_MODULE_PATH} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Lists the libraries that the groups neither hold nor exclude.
function(_llvm_pgo_list_plain_libraries groups)
  _llvm_pgo_list_targets(targets)
  foreach(group IN LISTS groups)
    _llvm_pgo_get(${group} MEMBERS EXCLUDE)
    list(REMOVE_ITEM targets ${MEMBERS} ${EXCLUDE})
  endforeach()
  set(manifest "")
  foreach(target IN LISTS targets)
    get_property(type TARGET ${target} PROPERTY TYPE)
    if(type MATCHES "^(STATIC|SHARED|MODULE)")
      _llvm_pgo_record(library ${target} "$<TARGET_FILE:${target}>")
    endif()
  endforeach()
  set(directory "${CMAKE_BINARY_DIR}/CMakeFiles/llvm-pgo")
  file(GENERATE OUTPUT "${directory}/plain-libraries-$<CONFIG>"
       CONTENT "${manifest}")
endfunction()

# Says why a build goes without `what`, once; with LLVM_PGO=ON, fails instead.
function(_llvm_pgo_give_up target what problem)
  string(TOUPPER "${LLVM_PGO}" choice)
  get_property(warned GLOBAL PROPERTY _llvm_pgo_warned)
  if(NOT choice STREQUAL "AUTO")
    _llvm_pgo_fail(${target} "${problem}")
  elseif(NOT warned)
    set_property(GLOBAL PROPERTY _llvm_pgo_warned TRUE)
    message(WARNING "add_pgo_target(${target}): building without ${what}, "
                    "because ${problem}\n"
                    "-DLLVM_PGO=OFF turns this warning off.")
  endif()
endfunction()

# Optimizes every group that can be.
function(_llvm_pgo_wire_outer_build)
  if(NOT "${LLVM_PGO_MAX_STALE}" MATCHES "^([0-9]*\\.?[0-9]+)?$")
    message(FATAL_ERROR "LLVM_PGO_MAX_STALE takes a number, such as 10, "
                        "not '${LLVM_PGO_MAX_STALE}'")
  endif()
  if(NOT "${LLVM_PGO_TUNE_BUDGET}" MATCHES "^[0-9]*\\.?[0-9]+$")
    message(FATAL_ERROR "LLVM_PGO_TUNE_BUDGET takes seconds, such as 600, "
                        "not '${LLVM_PGO_TUNE_BUDGET}'")
  endif()
  get_property(multiple GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(given "${CMAKE_BUILD_TYPE}")
  if(multiple)
    set(given "${CMAKE_CONFIGURATION_TYPES}")
  endif()
  set(configs "")
  foreach(config IN LISTS given)
    string(TOUPPER ${config} upper)
    if(upper MATCHES "^(RELEASE|RELWITHDEBINFO|MINSIZEREL)$")
      list(APPEND configs ${config})
    endif()
  endforeach()
  if(NOT configs)
    if(NOT given MATCHES "^[Dd]ebug$")
      message(NOTICE "add_pgo_target: nothing is optimized, because the build "
                     "type is '${given}'. Set CMAKE_BUILD_TYPE to Release, "
                     "RelWithDebInfo or MinSizeRel.")
    endif()
    return()
  endif()

  _llvm_pgo_find_groups(groups)
  set(wired_one FALSE)
  foreach(group IN LISTS groups)
    _llvm_pgo_check_toolchain(problem ${group})
    if(problem)
      _llvm_pgo_get(${group} ROOT)
      _llvm_pgo_give_up(${ROOT} "profile-guided optimization" "${problem}")
    else()
      _llvm_pgo_wire_group(${group} ${configs})
      set(wired_one TRUE)
    endif()
  endforeach()
  if(wired_one)
    _llvm_pgo_save_environment()
    _llvm_pgo_list_plain_libraries("${groups}")
  endif()
endfunction()
