unsigned inLibrary(unsigned Rounds) {
  volatile unsigned Sum = 0;
  for (unsigned I = 0; I < Rounds; ++I)
    Sum ^= I;
  return Sum;
}
