set(LLVM_LINK_COMPONENTS
    AArch64Desc AArch64Disassembler AArch64Info
    X86Desc X86Disassembler X86Info
    Analysis BinaryFormat BitReader Core DebugInfoDWARF Demangle IPO MC
    MCDisassembler ObjCopy Object ProfileData Support Symbolize TargetParser
    XRay)

# Everything below Commands/, as a library for the tool, tests and fuzzers.
add_library(LLVMPGOCore STATIC)
add_subdirectory(Tune)
add_subdirectory(Bolt)
add_subdirectory(Loop)
add_subdirectory(Builders/Nested)
add_subdirectory(Builders/InPlace)
add_subdirectory(Driver)
add_subdirectory(Report)
add_subdirectory(Analysis)
add_subdirectory(CallGraph)
add_subdirectory(ProfileGen)
add_subdirectory(ProfileData)
add_subdirectory(Samples)
add_subdirectory(Record)
add_subdirectory(AddressSpace)
add_subdirectory(Trace)
add_subdirectory(Binary)
add_subdirectory(Support)
llvm_update_compile_flags(LLVMPGOCore)
include(Report/Page/Embed.cmake)
target_include_directories(LLVMPGOCore PUBLIC .)
target_include_directories(LLVMPGOCore SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_compile_options(LLVMPGOCore PRIVATE -ffunction-sections -fdata-sections)
if(LLVM_PGO_LINK_LLVM_DYLIB)
  set(llvm_libraries LLVM)
else()
  llvm_map_components_to_libnames(llvm_libraries ${LLVM_LINK_COMPONENTS})
endif()
target_link_libraries(LLVMPGOCore PUBLIC ${llvm_libraries} zstd::libzstd_shared)
target_link_options(LLVMPGOCore PUBLIC -fuse-ld=lld LINKER:--as-needed
                    LINKER:--gc-sections)
if(LLVM_PGO_BUILD_FUZZERS)
  target_compile_options(
    LLVMPGOCore PUBLIC -gline-tables-only -fno-sanitize-recover=all
                       -fsanitize=fuzzer-no-link,address,undefined)
  target_link_options(LLVMPGOCore PUBLIC -fsanitize=address,undefined)
endif()

add_llvm_executable(llvm-pgo llvm-pgo.cpp NO_INSTALL_RPATH)
add_subdirectory(Commands)
set_source_files_properties(
  llvm-pgo.cpp PROPERTIES COMPILE_DEFINITIONS
                          LLVM_PGO_VERSION="${PROJECT_VERSION}")
target_link_libraries(llvm-pgo PRIVATE LLVMPGOCore)
install(TARGETS llvm-pgo RUNTIME DESTINATION bin)

add_subdirectory(Plugin)
add_subdirectory(Runtime)
