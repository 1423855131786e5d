llvm_pgo_add_data(${LLVM_PGO_RESOURCE_DIR}/lit lit/llvm_pgo_lit.py)
