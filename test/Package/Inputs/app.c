int main(void) {
  for (volatile int I = 0; I != 30000000; ++I)
    ;
}
