llvm_pgo_add_data(${LLVM_PGO_RESOURCE_DIR}/lit lit/llvm_pgo_lit.py)
llvm_pgo_add_data(${LLVM_PGO_RESOURCE_DIR}/make make/llvm-pgo.mk)
llvm_pgo_add_data(${LLVM_PGO_RESOURCE_DIR}/meson meson/meson.build)
llvm_pgo_add_data(${LLVM_PGO_RESOURCE_DIR}/github github/refresh-profile.yml)
