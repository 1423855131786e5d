//===- Probe.cpp - The program that tries out a linker --------------------===//

int main() { return 0; }
