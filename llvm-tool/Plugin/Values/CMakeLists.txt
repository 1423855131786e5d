target_sources(llvm-pgo-passes PRIVATE )
