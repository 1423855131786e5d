# What add_pgo_target does in a nested build, which llvm-pgo configures in
# a mirror of the sources to make a stage of one group. Other groups are built
# plainly. llvm-tool/Builders/Nested/Mirror.h describes the mirror.

# Keeps the target's file inside the mirror, where the project sends it to a
# fixed directory. Files that were side by side stay so.
function(_llvm_pgo_confine_output target mirror)
  get_property(type TARGET ${target} PROPERTY TYPE)
  get_property(home TARGET ${target} PROPERTY BINARY_DIR)
  cmake_path(IS_PREFIX mirror "${home}" NORMALIZE inside)
  if(NOT inside)
    _llvm_pgo_fail(${LLVM_PGO_NESTED_GROUP} "${target} is compiled in ${home}, \
where training would overwrite it. Give add_subdirectory a directory below \
CMAKE_BINARY_DIR.")
  endif()
  set(kind LIBRARY)
  set(legacy LIBRARY_OUTPUT_PATH)
  if(type STREQUAL "EXECUTABLE")
    set(kind RUNTIME)
    set(legacy EXECUTABLE_OUTPUT_PATH)
  elseif(type STREQUAL "STATIC_LIBRARY")
    set(kind ARCHIVE)
  endif()

  string(TOUPPER "${LLVM_PGO_NESTED_CONFIG}" config)
  set(property ${kind}_OUTPUT_DIRECTORY_${config})
  get_property(path TARGET ${target} PROPERTY ${property})
  if(NOT path)
    set(property ${kind}_OUTPUT_DIRECTORY)
    get_property(path TARGET ${target} PROPERTY ${property})
  endif()
  if(NOT path)
    _llvm_pgo_import_variables(${target} ${legacy})
    set(path "${${legacy}}")
  endif()
  if(NOT path MATCHES "^\\$<")
    cmake_path(ABSOLUTE_PATH path BASE_DIRECTORY "${home}" NORMALIZE)
  endif()
  string(FIND "${path}" "${mirror}" position)
  if(position EQUAL -1)
    set_property(TARGET ${target} PROPERTY ${property} "${mirror}/${path}")
  endif()
endfunction()

# Takes from the target the options that would come after ours, and undo the
# lines and frames that a profile is read by. A single source file keeps its
# own, as assembly code may need the frame's register.
function(_llvm_pgo_drop_conflicting_options target)
  set(option "-(g0|ggdb0|fomit-frame-pointer|momit-leaf-frame-pointer)")
  foreach(property COMPILE_OPTIONS INTERFACE_COMPILE_OPTIONS COMPILE_FLAGS)
    get_property(options TARGET ${target} PROPERTY ${property})
    if(options MATCHES "${option}")
      string(REGEX REPLACE "(^|[ ;:,])${option}" "\\1" options "${options}")
      set_property(TARGET ${target} PROPERTY ${property} "${options}")
    endif()
  endforeach()
endfunction()

# Has __FILE__ and debug information name the files that the mirror copies.
function(_llvm_pgo_name_real_paths target mirror)
  get_property(type TARGET ${target} PROPERTY TYPE)
  # The option cannot spell a path with an equals sign.
  if(NOT type MATCHES "^INTERFACE" AND NOT mirror MATCHES "=")
    target_compile_options(
      ${target} BEFORE PRIVATE
      "$<$<COMPILE_LANGUAGE:C,CXX>:-ffile-prefix-map=${mirror}/=/>")
  endif()
endfunction()

# Sets this build up, with the target llvm-pgo-nested for all that it needs.
function(_llvm_pgo_wire_nested_build)
  _llvm_pgo_find_groups(groups)
  foreach(group IN LISTS groups)
    _llvm_pgo_get(${group} ROOT ROOTS CALLS MEMBERS)
    if(NOT LLVM_PGO_NESTED_GROUP IN_LIST ROOTS)
      continue()
    endif()
    set(directory "${LLVM_PGO_NESTED_DIRECTORY}")
    _llvm_pgo_list_targets(targets)
    set(training TRUE)
    if(LLVM_PGO_NESTED_STAGE MATCHES "^(plain|use)$")
      set(training FALSE)
    endif()
    set(linked "")
    foreach(target IN LISTS targets)
      get_property(type TARGET ${target} PROPERTY TYPE)
      if(type MATCHES "^(EXECUTABLE|SHARED|MODULE)")
        list(APPEND linked ${target})
      endif()
      _llvm_pgo_confine_output(${target} "${directory}/mirror")
      _llvm_pgo_name_real_paths(${target} "${directory}/mirror")
      if(LLVM_PGO_NESTED_STAGE MATCHES "generate|annotate")
        _llvm_pgo_drop_conflicting_options(${target})
      endif()
    endforeach()
    _llvm_pgo_drive_compiles("${MEMBERS}" "${directory}" 1)
    # The group's code may be trained in any program, such as a test.
    _llvm_pgo_drive_links("${linked}" "${directory}" 1)

    _llvm_pgo_write_manifest(used ${group} "${directory}/manifest"
                             "$<CONFIG:${LLVM_PGO_NESTED_CONFIG}>" ${training})
    list(TRANSFORM CALLS PREPEND llvm-pgo-inputs-)
    add_custom_target(llvm-pgo-nested COMMENT "Built what training needs")
    add_dependencies(llvm-pgo-nested ${ROOTS} ${used} ${CALLS})
  endforeach()
endfunction()
