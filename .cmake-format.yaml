# cmake-lint's settings.
lint:
  # Continuation lines align with the first argument, and private names start
  # with an underscore. E1126 rejects forms of file() newer than cmake-lint.
  disabled_codes: [C0307, E1126]
  function_pattern: '_?[a-z][0-9a-z_]+'
  # A function's upper-case locals are the keywords of add_pgo_target.
  local_var_pattern: '_?[A-Za-z][0-9A-Za-z_]*'
  internal_var_pattern: 'LLVM_?PGO_[0-9A-Za-z_${}]+'
  private_var_pattern: '_?[a-z][0-9a-z_]*'
  public_var_pattern: '[A-Za-z][0-9A-Za-z_]*'
