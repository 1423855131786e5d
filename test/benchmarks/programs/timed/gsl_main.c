// Transforms a signal, multiplies matrices, integrates the Lorenz system, and
// takes statistics of each result. The numbers are the rounds, the length of
// the signal, the order of the matrices, and the steps of the orbit.

#include "input.h"
#include <gsl/gsl_cblas.h>
#include <gsl/gsl_fft_complex.h>
#include <gsl/gsl_odeiv2.h>
#include <gsl/gsl_rng.h>
#include <gsl/gsl_statistics_double.h>

static double *noise(gsl_rng *Random, int Count) {
  double *Values = malloc(Count * sizeof(double));
  for (int I = 0; I < Count; ++I)
    Values[I] = gsl_rng_uniform(Random) - 0.5;
  return Values;
}

static uint64_t describe(uint64_t Sum, const double *Values, int Count) {
  double Mean = gsl_stats_mean(Values, 1, Count);
  double Moments[] = {Mean, gsl_stats_sd_m(Values, 1, Count, Mean)};
  return mixBytes(Sum, Moments, sizeof(Moments));
}

static int lorenz(double Time, const double Y[], double Slope[], void *Rho) {
  Slope[0] = 10 * (Y[1] - Y[0]);
  Slope[1] = Y[0] * (*(double *)Rho - Y[2]) - Y[1];
  Slope[2] = Y[0] * Y[1] - 8. / 3 * Y[2];
  return 0;
}

static uint64_t integrate(uint64_t Sum, double Rho, int Steps) {
  gsl_odeiv2_system System = {lorenz, NULL, 3, &Rho};
  gsl_odeiv2_driver *Driver = gsl_odeiv2_driver_alloc_y_new(
      &System, gsl_odeiv2_step_rk8pd, 1e-3, 1e-10, 0);
  double Time = 0, Y[] = {1, 1, 1}, *Heights = malloc(Steps * sizeof(double));
  for (int I = 0; I < Steps; ++I) {
    require(!gsl_odeiv2_driver_apply(Driver, &Time, I + 1, Y), "integrate");
    Heights[I] = Y[2];
  }
  Sum = describe(Sum, Heights, Steps);
  free(Heights);
  gsl_odeiv2_driver_free(Driver);
  return Sum;
}

int main(int Argc, char **Argv) {
  Input In = readInput(Argc, Argv);
  int Rounds = nextNumber(&In), Length = nextNumber(&In);
  int N = nextNumber(&In), Steps = nextNumber(&In);
  gsl_rng *Random = gsl_rng_alloc(gsl_rng_mt19937);
  double *Signal = noise(Random, 2 * Length), *A = noise(Random, N * N);
  double *B = noise(Random, N * N), *C = noise(Random, N * N);
  gsl_fft_complex_wavetable *Waves = gsl_fft_complex_wavetable_alloc(Length);
  gsl_fft_complex_workspace *Space = gsl_fft_complex_workspace_alloc(Length);
  uint64_t Sum = 0;
  for (int Round = 0; Round < Rounds; ++Round) {
    for (int I = 0; I < 4; ++I) {
      gsl_fft_complex_forward(Signal, 1, Length, Waves, Space);
      Signal[Round] /= 2;
      gsl_fft_complex_inverse(Signal, 1, Length, Waves, Space);
    }
    cblas_dgemm(CblasRowMajor, CblasNoTrans,
                Round % 2 ? CblasTrans : CblasNoTrans, N, N, N, 1, A, N, B, N,
                0.5, C, N);
    Sum = describe(describe(Sum, Signal, 2 * Length), C, N * N);
    Sum = integrate(Sum, 28 + Round / 8., Steps);
  }
  printSum(Sum);
}
