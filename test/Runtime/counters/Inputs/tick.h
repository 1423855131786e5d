// ticks(n) makes n indirect calls of tick.
volatile int sink;
__attribute__((noinline)) void tick(void) { sink = 1; }
void (*volatile pointer)(void) = tick;
__attribute__((noinline)) void ticks(int n) {
  while (n--)
    pointer();
}
