// Finds routes, components and a spanning tree in a road network, with the
// Boost Graph Library. The parameters are the number of towns, the roads from
// each, and the number of searches.

#include "driver.h"
#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/connected_components.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>
#include <boost/graph/kruskal_min_spanning_tree.hpp>

using namespace boost;
using Network = adjacency_list<vecS, vecS, undirectedS, no_property,
                               property<edge_weight_t, int>>;

int main(int Argc, char **Argv) {
  int Towns, Roads, Searches;
  readParameters(Argc, Argv, &Towns, &Roads, &Searches);
  Network G(Towns);
  for (int From = 0; From < Towns; ++From)
    for (int I = randomBelow(Roads); I < Roads; ++I) {
      int Reach = 1 + randomBelow(randomBelow(20) ? 50 : 2000);
      add_edge(From, (From + Reach) % Towns, Reach + randomBelow(100), G);
    }

  std::vector<int> Distance(Towns), Component(Towns);
  long Medians = 0, Length = 0;
  for (int I = 0; I < Searches; ++I) {
    dijkstra_shortest_paths(G, randomBelow(Towns),
                            distance_map(Distance.data()));
    std::sort(Distance.begin(), Distance.end());
    Medians += Distance[Towns / 2];
  }
  std::vector<Network::edge_descriptor> Tree;
  kruskal_minimum_spanning_tree(G, std::back_inserter(Tree));
  for (auto Road : Tree)
    Length += get(edge_weight, G, Road);
  std::printf("%ld %ld %d\n", Medians, Length,
              connected_components(G, Component.data()));
}
