# The LLVMPGO package: add_pgo_target, the executable LLVMPGO::llvm-pgo, and
# LLVMPGO_LIT_DIR, the directory of the lit helper. It can be moved.

get_filename_component(_llvm_pgo_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.."
                       REALPATH)
include("${CMAKE_CURRENT_LIST_DIR}/AddPGOTarget.cmake")
_llvm_pgo_use_tool("${_llvm_pgo_prefix}/bin/llvm-pgo")
unset(_llvm_pgo_prefix)
