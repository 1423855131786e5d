# The LLVMPGO package, in the build tree and installed.
set(package_dir lib/cmake/LLVMPGO)
llvm_pgo_add_data(
  ${package_dir} AddPGOTarget.cmake LLVMPGOConfig.cmake LLVMPGOGroups.cmake
  LLVMPGODriver.cmake LLVMPGOManifest.cmake LLVMPGONested.cmake
  LLVMPGONestedStart.cmake LLVMPGOToolchain.cmake LLVMPGOWiring.cmake
  LLVMPGOBolt.cmake LLVMPGOChecks.cmake LLVMPGOTargets.cmake
  LLVMPGOExternal.cmake)

include(CMakePackageConfigHelpers)
set(version "${PROJECT_BINARY_DIR}/${package_dir}/LLVMPGOConfigVersion.cmake")
write_basic_package_version_file("${version}" COMPATIBILITY AnyNewerVersion
                                 ARCH_INDEPENDENT)
install(FILES "${version}" DESTINATION ${package_dir})
