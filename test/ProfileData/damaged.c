// A damaged input fails the merge and leaves the old output. If it is skipped
// on request, none of it is counted.

// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: clang -fprofile-generate %s -o app && LLVM_PROFILE_FILE=good ./app
// RUN: (cat good; head -c 200 good) > cut
// RUN: touch empty && echo old > out
// RUN: not llvm-pgo merge good cut -o out 2>&1 | FileCheck %s -DLEVEL=error
// RUN: grep -x old out
// RUN: not llvm-pgo merge --failure-mode=all cut -o out 2>&1 | FileCheck %s -DLEVEL=error
// RUN: llvm-pgo merge --failure-mode=all good cut empty -o out 2>&1 | FileCheck %s -DLEVEL=warning
// RUN: llvm-pgo merge good | cmp - out
// CHECK: [[LEVEL]]: cut: invalid instrumentation profile data

// RUN: not llvm-pgo merge --sample good 2>&1 | FileCheck %s --check-prefix=KIND
// KIND:      error: good: Unrecognized sample profile encoding format
// KIND-NEXT: note: leave out --sample

// RUN: not llvm-pgo merge --use-md5 good 2>&1 | FileCheck %s --check-prefix=FLAG
// FLAG: error: --use-md5 needs --sample

int main(void) {}
