// A program may replace malloc and operator new, and must not notice the
// runtime.
// RUN: env JITSCOPE_OPTIONS=min-size=0 %clangxx -fno-builtin %s %profiled -o %t
// RUN: env JITSCOPE_OUTPUT=%t.jitscope %t
// RUN: %calls %t.jitscope | FileCheck %s --match-full-lines
// RUN: jitscope report %t.jitscope --view signatures | FileCheck %s --check-prefix=CONST

#include <cstddef>

// NOLINTBEGIN: this stands in for the C library.
extern "C" void *__libc_malloc(size_t);
extern "C" void free(void *) noexcept;
extern "C" void *malloc(size_t Size) noexcept { return __libc_malloc(Size); }

static int Allocations;

void *operator new(size_t Size) {
  ++Allocations;
  return malloc(Size);
}
void operator delete(void *Memory) noexcept { free(Memory); }

struct Base {};
struct Value : virtual Base {
  ~Value() {}
  int get() { return 1; }
  int get() const { return 0; }
};

int main() {
  auto *Made = new Value;
  int Sum = Made->get() + static_cast<const Value *>(Made)->get();
  delete Made;
  return Allocations != Sum;
}
// NOLINTEND

// CHECK:     main > Value::~Value.complete: 1
// CHECK:     main > operator new: 1
// CHECK:     skipped malloc: part of malloc
// CHECK-NOT: warning:{{.*}}

// CONST: 1 Value::get() const
