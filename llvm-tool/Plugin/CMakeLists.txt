# The passes that clang loads. LLVM's symbols come from that clang.
add_library(
  llvm-pgo-passes MODULE EarlyExits.cpp FastPaths.cpp FieldCopies.cpp
  HotCode.cpp HotSwitches.cpp InlineRecursion.cpp Inlining.cpp
  MarkUnpredictable.cpp Plugin.cpp PortableNames.cpp)
llvm_update_compile_flags(llvm-pgo-passes)
target_include_directories(llvm-pgo-passes PRIVATE ..)
target_include_directories(llvm-pgo-passes SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
# A clang that lacks one of them then refuses the plug-in at once.
target_link_options(llvm-pgo-passes PRIVATE LINKER:-z,now)
set_target_properties(
  llvm-pgo-passes
  PROPERTIES LIBRARY_OUTPUT_DIRECTORY
             "$<1:${PROJECT_BINARY_DIR}/${LLVM_PGO_RESOURCE_DIR}>")
add_dependencies(llvm-pgo llvm-pgo-passes)
install(TARGETS llvm-pgo-passes LIBRARY DESTINATION ${LLVM_PGO_RESOURCE_DIR})
