// Branchy work with a jump table, cold code and exceptions.

[[gnu::noinline]] static unsigned step(unsigned State) {
  if (State % 65536 == 0)
    throw State;
  switch (State >> 8 & 7) {
  case 0:
    return State / 3;
  case 1:
    return State * 5;
  case 2:
    return State % 13;
  case 3:
    return State ^ 77;
  case 4:
    return State / 11;
  }
  return 1;
}

extern "C" [[gnu::noinline]] unsigned work(unsigned Rounds) {
  unsigned Sum = 0, State = 1;
  while (Rounds--) {
    State = State * 1664525 + 1013904223;
    try {
      Sum += step(State);
    } catch (unsigned Thrown) {
      Sum ^= Thrown;
    }
  }
  return Sum;
}
