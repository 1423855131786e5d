// clang 19 refuses LLVM 22's indexed form, and takes the previous one.

// REQUIRES: clang-19
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: clang-19 -O1 -fprofile-generate %s -o app && LLVM_PROFILE_FILE=raw ./app
// RUN: llvm-pgo merge --write-prev-version raw -o old.profdata
// RUN: clang-19 -O1 -Werror -fprofile-use=old.profdata -S -emit-llvm %s -o - | FileCheck %s
// CHECK: "function_entry_count", i64 1}

int main(void) {}
