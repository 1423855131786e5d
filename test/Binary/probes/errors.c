// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: not llvm-pgo probes %s 2>&1 | FileCheck %s --check-prefix=TEXT
// TEXT: error: {{.*}}errors.c: {{.*}}ELF

// RUN: clang -O1 %s -o plain
// RUN: not llvm-pgo probes plain 2>&1 | FileCheck %s --check-prefix=NONE
// NONE:      error: plain: it has no pseudo probes
// NONE-NEXT: note: compile with -fpseudo-probe-for-profiling

// RUN: clang -O1 -fpseudo-probe-for-profiling %s -o app
// RUN: llvm-objcopy --dump-section=.pseudo_probe=section app
// RUN: head -c -1 section > cut && llvm-objcopy --update-section=.pseudo_probe=cut app damaged
// RUN: not llvm-pgo probes damaged -o out 2>&1 | FileCheck %s --check-prefix=DAMAGED
// RUN: test ! -e out
// DAMAGED: error: damaged: its pseudo probes are damaged

// RUN: not llvm-pgo probes app --function=nothing 2>&1 | FileCheck %s --check-prefix=NAME
// NAME: error: app: no function 'nothing' has probes

int main(void) {}
