unsigned inArchive(unsigned Rounds) {
  volatile unsigned Sum = 0;
  for (unsigned I = 0; I < Rounds; ++I)
    Sum += I;
  return Sum;
}

unsigned unreached(unsigned X) { return X / 3; }
