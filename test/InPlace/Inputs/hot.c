unsigned step(unsigned State) {
  if (State % 64 == 0)
    return State / 3 + 1;
  return (State * 1103515245 + 12345) | 2;
}
