# Adds a library of passes. LLVM's symbols come from the program that loads it.
function(llvm_pgo_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  llvm_update_compile_flags(${name})
  target_include_directories(${name} PRIVATE ..)
  target_include_directories(${name} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
  # A clang that lacks one of them then refuses the plug-in at once.
  target_link_options(${name} PRIVATE LINKER:-z,now)
  set_target_properties(
    ${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY
                       "$<1:${PROJECT_BINARY_DIR}/${LLVM_PGO_RESOURCE_DIR}>")
  add_dependencies(llvm-pgo ${name})
  install(TARGETS ${name} LIBRARY DESTINATION ${LLVM_PGO_RESOURCE_DIR})
endfunction()

llvm_pgo_add_plugin(
  llvm-pgo-passes Copying.cpp HotCode.cpp HotSwitches.cpp
  InlineRecursion.cpp Plugin.cpp PortableNames.cpp)

set(counter_passes CounterUpdates.cpp LowerCounters.cpp PromoteCounters.cpp)
llvm_pgo_add_plugin(llvm-pgo-counters CounterPlugin.cpp ${counter_passes})

# A GNU linker has no symbols of LLVM, but shares the library with LLVMgold.so.
if(TARGET LLVM)
  llvm_pgo_add_plugin(llvm-pgo-gold GoldPlugin.cpp ${counter_passes})
  target_link_libraries(llvm-pgo-gold PRIVATE LLVM)
  target_compile_definitions(
    llvm-pgo-gold PRIVATE LLVM_GOLD_PATH="${LLVM_LIBRARY_DIR}/LLVMgold.so")
  set_target_properties(llvm-pgo-gold PROPERTIES INSTALL_RPATH
                                                 "${LLVM_LIBRARY_DIR}")
endif()

add_subdirectory(Branches)
add_subdirectory(Clones)
add_subdirectory(Library)
add_subdirectory(Profiles)
add_subdirectory(Values)
