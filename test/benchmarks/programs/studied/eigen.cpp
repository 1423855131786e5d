// Dense and sparse linear algebra with Eigen, and a stencil in plain loops. The
// parameters are the sides of a matrix and of a grid, and the steps in time.

#include "driver.h"
#include <Eigen/Core>
#include <Eigen/IterativeLinearSolvers>
#include <vector>

using namespace Eigen;

static double uniform() { return randomBelow(1 << 20) / double(1 << 20); }

/// Finds the largest singular value of a random matrix by power iteration.
static double dense(int N) {
  MatrixXd A = MatrixXd::NullaryExpr(N, N, [] { return uniform() - 0.5; });
  MatrixXd B = A.transpose() * A;
  VectorXd V = VectorXd::Ones(N);
  for (int I = 0; I < 4 * N; ++I)
    V = (B * V).normalized();
  return (A * V).norm();
}

/// Solves Poisson's equation on a square.
static double sparse(int N) {
  std::vector<Triplet<double>> Entries;
  for (int I = 0; I < N * N; ++I) {
    Entries.emplace_back(I, I, 4);
    if (I % N)
      Entries.emplace_back(I, I - 1, -1);
    if (I >= N)
      Entries.emplace_back(I, I - N, -1);
  }
  SparseMatrix<double> A(N * N, N * N);
  A.setFromTriplets(Entries.begin(), Entries.end());
  VectorXd Load = VectorXd::NullaryExpr(N * N, [] { return uniform(); });
  ConjugateGradient<SparseMatrix<double>> Solver(A);
  return VectorXd(Solver.solve(Load)).mean();
}

/// Lets heat spread over a plate.
static double diffuse(int N, int Steps) {
  std::vector<float> Now(size_t(N) * N);
  for (float &Heat : Now)
    Heat = uniform();
  std::vector<float> Next = Now;
  for (int Step = 0; Step < Steps; ++Step, Now.swap(Next))
    for (int Y = 1; Y < N - 1; ++Y)
      for (int I = Y * N + 1; I < Y * N + N - 1; ++I)
        Next[I] = 0.6f * Now[I] +
                  0.1f * (Now[I - 1] + Now[I + 1] + Now[I - N] + Now[I + N]);
  return Map<VectorXf>(Now.data(), Now.size()).norm();
}

int main(int Argc, char **Argv) {
  int Side, Grid, Steps;
  readParameters(Argc, Argv, &Side, &Grid, &Steps);
  std::printf("%a\n", dense(Side));
  std::printf("%a\n", sparse(Grid));
  std::printf("%a\n", diffuse(Side, Steps));
}
