# Puts llvm-pgo in front of a target's compiler and linker, where it follows the
# plan in a directory. An empty response file there marks the commands that it
# is to act on: see llvm-tool/Driver/BuildCommand.h.

# Has the targets compiled by the plan in `directory`, where the generator
# expression `condition` holds. The project's own options for a target come
# after ours, and win.
function(_llvm_pgo_drive_compiles targets directory condition)
  get_property(tool GLOBAL PROPERTY _llvm_pgo_tool)
  set(condition "$<AND:${condition},$<COMPILE_LANGUAGE:C,CXX>>")
  set(marker "$<${condition}:@${directory}/llvm-pgo.rsp>")
  # The private options of a library of C++ modules are exported too.
  if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.26)
    set(marker "$<BUILD_LOCAL_INTERFACE:${marker}>")
  endif()
  # This loop runs for thousands of targets, so it calls no function.
  foreach(target IN LISTS targets)
    target_compile_options(${target} BEFORE PRIVATE "${marker}")
    # This older kind of launcher comes first, and must get the compiler.
    get_property(rule TARGET ${target} PROPERTY RULE_LAUNCH_COMPILE)
    if(rule)
      string(REPLACE "'" "'\\''" quoted "${tool}")
      set_property(TARGET ${target} PROPERTY RULE_LAUNCH_COMPILE
                                             "'${quoted}' drive -- ${rule}")
      continue()
    endif()
    foreach(property C_COMPILER_LAUNCHER CXX_COMPILER_LAUNCHER)
      get_property(launcher TARGET ${target} PROPERTY ${property})
      set_property(TARGET ${target} PROPERTY ${property}
                   "${tool}" drive -- ${launcher})
    endforeach()
  endforeach()
endfunction()

# The same for linking. Another language's compiler may do the link; it gets no
# launcher, and needs none.
function(_llvm_pgo_drive_links targets directory condition)
  get_property(tool GLOBAL PROPERTY _llvm_pgo_tool)
  foreach(target IN LISTS targets)
    set_property(TARGET ${target} APPEND PROPERTY LINK_OPTIONS
                 "$<${condition}:@${directory}/llvm-pgo.rsp>")
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS
                 "$<${condition}:${directory}/link.rsp>")
    foreach(property C_LINKER_LAUNCHER CXX_LINKER_LAUNCHER)
      get_property(launcher TARGET ${target} PROPERTY ${property})
      set_property(TARGET ${target} PROPERTY ${property}
                   "${tool}" drive --link=${target} -- ${launcher})
    endforeach()
  endforeach()
endfunction()

# Gives the files of the plan in `directory`, as Driver/Plan.h lists them.
function(_llvm_pgo_list_plan result directory)
  set(files plan choices functions compiler.profile compile.rsp native.rsp
      cautious.rsp cold.rsp link.rsp)
  list(TRANSFORM files PREPEND "${directory}/")
  set(${result} "${files}" PARENT_SCOPE)
endfunction()
