# After each of these lines, a call may not be the library's or is not ordinary.
s/!prof !90/"no-builtins" &/
s/x86_64-unknown/i686-unknown/
s/!prof !90/sanitize_address &/
