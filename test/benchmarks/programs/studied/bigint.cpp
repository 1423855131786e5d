// Digits of pi, modular powers and exact fractions, with Boost's cpp_int. The
// parameters are the digits, the bits of a modulus and the number of powers.

#include "driver.h"
#include <boost/multiprecision/cpp_int.hpp>

using boost::multiprecision::cpp_int;

/// The arc tangent of 1/X, in units of 1/One.
static cpp_int arcCotangent(unsigned X, const cpp_int &One) {
  cpp_int Power = One / X, Sum = Power;
  for (unsigned N = 3; Power != 0; N += 2) {
    Power /= X * X;
    if (N % 4 == 1)
      Sum += Power / N;
    else
      Sum -= Power / N;
  }
  return Sum;
}

static cpp_int randomNumber(int Bits) {
  cpp_int Number = 1;
  for (int I = 0; I < Bits; I += 16)
    Number = Number << 16 | randomBelow(1 << 16);
  return Number;
}

int main(int Argc, char **Argv) try {
  int Digits, Bits, Powers;
  readParameters(Argc, Argv, &Digits, &Bits, &Powers);
  cpp_int One = pow(cpp_int(10), Digits);
  std::string Text =
      cpp_int(16 * arcCotangent(5, One) - 4 * arcCotangent(239, One)).str();

  for (int I = 0; I < Powers; ++I) {
    cpp_int Modulus = randomNumber(Bits) | 1, Base = randomNumber(Bits / 2);
    Text += cpp_int(powm(Base, Modulus - 1, Modulus)).str();
  }

  cpp_int Numerator = 0, Denominator = 1;
  for (int N = 1; N < Digits / 8; ++N) {
    Numerator = Numerator * N + Denominator;
    Denominator *= N;
    cpp_int Common = gcd(Numerator, Denominator);
    Numerator /= Common;
    Denominator /= Common;
  }
  Text += Numerator.str();
  std::printf("%.12s %lx\n", Text.c_str(),
              checksum(0, Text.data(), Text.size()));
} catch (...) {
  return 1;
}
