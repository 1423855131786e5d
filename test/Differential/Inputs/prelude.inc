// What each generated program starts with. Its argument seeds its input.

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <sys/mman.h>

#if __cplusplus >= 202002L
#include <coroutine>

struct Generator {
  struct promise_type {
    uint32_t Value;
    Generator get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(uint32_t Yielded) {
      Value = Yielded;
      return {};
    }
    void return_void() {}
    void unhandled_exception() { abort(); }
  };
  std::coroutine_handle<promise_type> Handle;
};
#endif

/// Every effect ends up in these, and so in the output.
uint32_t State[16];
volatile uint32_t Effects;
uint64_t Random;

/// A page of few different bytes, between two pages that cannot be touched.
constexpr size_t PageSize = 4096;
char *Page;

double Numbers[] = {0,      -0.0,   1,          2,      3,     7,        10,
                    -7,     0.5,    2.5,        1e15,   1e300, INFINITY, NAN,
                    0x1p53, 0x1p63, 4294967297, 0x1p62, 255,   65536};

uint32_t draw() {
  Random = Random * 6364136223846793005 + 1442695040888963407;
  return Random >> 32;
}

/// A place for \p Size bytes, which is often at either end of the page.
char *place(size_t Size) {
  size_t Gap = draw() % 4 ? draw() % 24 : draw() % 2000;
  return draw() % 2 ? Page + Gap : Page + PageSize - Size - Gap;
}

uint32_t digest(const void *Data, size_t Size) {
  uint32_t Sum = 0;
  for (size_t I = 0; I < Size; ++I)
    Sum = Sum * 31 + static_cast<const unsigned char *>(Data)[I];
  return Sum;
}

/// Starts the input, and returns the value that it favours.
uint32_t start(const char *Seed) {
  Random = atoi(Seed);
  void *Pages = mmap(nullptr, 3 * PageSize, PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  Page = static_cast<char *>(Pages) + PageSize;
  mprotect(Page, PageSize, PROT_READ | PROT_WRITE);
  return draw();
}

/// Prints what \p Kernel returns and does, over many arguments.
void exercise(const char *Name, uint32_t (*Kernel)(uint32_t),
              uint32_t Favourite) {
  for (size_t I = 0; I < PageSize; ++I)
    Page[I] = draw() % 7 * 41;
  uint32_t Sum = 0;
  for (int Round = 0; Round < 3000; ++Round) {
    try {
      Sum = Sum * 31 + Kernel(draw() % 3 ? draw() : Favourite);
    } catch (uint32_t Thrown) {
      Sum ^= Thrown;
    }
  }
  printf("%s %u %u %u %u\n", Name, Sum, Effects, digest(State, sizeof(State)),
         digest(Page, PageSize));
}
