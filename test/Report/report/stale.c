// REQUIRES: chromium
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: clang -g -fprofile-generate %s -o old && env LLVM_PROFILE_FILE=app.profraw ./old
// RUN: llvm-pgo report app.profraw --training-binary=old
// RUN: %browse report.html | FileCheck %s --check-prefix=FRESH
// FRESH: functions changed or gone: 0

// RUN: clang -g -fprofile-generate %s -o new -DEDITED
// RUN: llvm-pgo report app.profraw --training-binary=new
// RUN: %browse report.html | FileCheck %s
// CHECK:      50.0%
// CHECK-NEXT: of the profile's counts; functions changed or gone: 1
// CHECK:      These functions have changed since training
// CHECK:      50.0% edited stale.c

// RUN: clang -g -fprofile-generate %s -o new -Dedited=renamed
// RUN: llvm-pgo report app.profraw --training-binary=new
// RUN: %browse report.html | FileCheck %s --check-prefix=GONE
// GONE: functions changed or gone: 1
// GONE: 50.0% edited

static int edited(int X) {
#ifdef EDITED
  if (X > 5)
    return 1;
#endif
  return 0;
}

int main(int Argc, char **Argv) { return edited(Argc); }
