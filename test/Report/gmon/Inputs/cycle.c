// ping and pong form a cycle, and count calls itself.

volatile unsigned Sink;

static void spin(unsigned Rounds) {
  for (unsigned I = 0; I < Rounds * 20000; ++I)
    Sink += I;
}

void pong(int Depth);

void ping(int Depth) {
  spin(3);
  if (Depth)
    pong(Depth - 1);
}

void pong(int Depth) {
  for (unsigned I = 0; I < 100000; ++I)
    Sink += I;
  ping(Depth);
}

int count(int N) { return N ? count(N - 1) + 1 : 0; }

int main(void) {
  for (int I = 0; I < 5; ++I)
    ping(8);
  pong(2);
  spin(100);
  return count(6) - 6;
}

void unused(void) {}
