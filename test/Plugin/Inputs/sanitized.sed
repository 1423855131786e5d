# Each of these lines makes functions whose instructions a sanitizer checks.
s/!prof !90/sanitize_address &/
s/!prof !90/sanitize_memory &/
s/!prof !90/sanitize_thread &/
