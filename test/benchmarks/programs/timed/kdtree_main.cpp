// Indexes a point cloud, and looks for the neighbors of points. The numbers are
// the size of a leaf, the queries, the neighbors to find, and a radius in
// thousandths. The data are three floats for each point.

#include "input.h"
#include <array>
#include <nanoflann.hpp>
#include <vector>

namespace {
struct Cloud {
  std::vector<std::array<float, 3>> Points;

  size_t kdtree_get_point_count() const { return Points.size(); }
  float kdtree_get_pt(size_t I, size_t Axis) const { return Points[I][Axis]; }
  template <typename Box> bool kdtree_get_bbox(Box &) const { return false; }
};
} // namespace

using Tree = nanoflann::KDTreeSingleIndexAdaptor<
    nanoflann::L2_Simple_Adaptor<float, Cloud>, Cloud, 3>;

int main(int Argc, char **Argv) {
  Input In = readInput(Argc, Argv);
  size_t LeafSize = nextNumber(&In), Queries = nextNumber(&In);
  size_t Neighbors = nextNumber(&In);
  float Radius = nextNumber(&In) / 1000.f;
  Cloud Scan;
  Scan.Points.resize(In.Size / sizeof(Scan.Points[0]));
  memcpy(Scan.Points.data(), In.Data, In.Size);
  Tree Index(3, Scan, {LeafSize});

  std::vector<uint32_t> Nearest(Neighbors);
  std::vector<float> Distances(Neighbors);
  std::vector<std::pair<uint32_t, float>> Within;
  uint64_t Sum = 0;
  for (size_t I = 0; I < Queries; ++I) {
    std::array<float, 3> Point = Scan.Points[I * Scan.Points.size() / Queries];
    Point[I % 3] += Radius / 2;
    Index.knnSearch(Point.data(), Neighbors, Nearest.data(), Distances.data());
    Sum = mix(mix(Sum, Nearest.front()), Nearest.back());
    if (I % 4 == 0 &&
        Index.radiusSearch(Point.data(), Radius * Radius, Within, {}))
      Sum = mix(mix(Sum, Within.size()), Within.back().first);
  }
  printSum(Sum);
}
