// Raw profiles of the rarer kinds merge as they do with llvm-profdata.

// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{same} = LLVM_PROFILE_FILE=raw ./app && \
// DEFINE:   llvm-pgo merge $flags raw raw -o ours && \
// DEFINE:   llvm-profdata merge $flags raw raw -o theirs && cmp ours theirs

// RUN: clang -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc %s -o app
// RUN: flags=--sparse; %{same}
// RUN: clang -fprofile-generate -ftemporal-profile %s -o app
// RUN: flags=--text; %{same}
// RUN: flags=--binary; %{same}
// RUN: flags=--write-prev-version; %{same}
// RUN: clang -fprofile-generate -g -mllvm -profile-correlate=debug-info %s -o app
// RUN: flags=--debug-info=app; %{same}

int unused(void) { return 1; }
int main(int Argc, char **Argv) { return Argc > 1 && Argv[1][0]; }
