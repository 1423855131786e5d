// gprof ignores symbols such as "f.isra.0", and gives their calls to whatever
// function comes before them.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: clang++ -pg %s -o app && ./app
// RUN: llvm-pgo gmon -p app | FileCheck %s
// CHECK-DAG: 2 {{.*}} int twice<int>(int)
// CHECK-DAG: 3 {{.*}} clone.isra.0
// RUN: llvm-pgo gmon -p --no-demangle app | FileCheck %s --check-prefix=RAW
// RAW: _Z5twiceIiET_S0_

template <typename T> T twice(T X) { return 2 * X; }

static int clone() asm("clone.isra.0");
static int clone() { return 0; }

int main() { return twice(twice(0)) + clone() + clone() + clone(); }
