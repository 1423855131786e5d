// Functions without branches, so that perfdata.py can make up a call of one.

int first(int X) {
  return X * 3 + 1; // Line offset 1.
}

int second(int X) {
  return X * 5 + 2; // Line offset 1.
}
