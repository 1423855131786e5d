// Sorts and searches random keys with the standard library. The argument seeds
// the keys, and adds to their number.

#include <algorithm>
#include <cstdio>
#include <map>
#include <queue>
#include <random>
#include <string>
#include <vector>

int main(int Argc, char **Argv) try {
  if (Argc != 2)
    return 2;
  unsigned long Seed = std::stoul(Argv[1]), Sum = 0;
  std::mt19937 Random(Seed);
  for (int Round = 0; Round < 30; ++Round) {
    std::vector<unsigned> Keys(20000 + Seed);
    for (unsigned &Key : Keys)
      Key = Random() % 1000000;

    std::priority_queue<unsigned> Heap;
    for (unsigned Key : Keys)
      Heap.push(Key);
    for (; !Heap.empty(); Heap.pop())
      Sum = Sum * 3 + Heap.top();

    std::vector<unsigned> Sorted = Keys;
    std::sort(Sorted.begin(), Sorted.end());
    std::map<unsigned, int> Buckets;
    for (unsigned Key : Keys) {
      Sum +=
          std::lower_bound(Sorted.begin(), Sorted.end(), Key) - Sorted.begin();
      ++Buckets[Key % 2000];
    }
    std::stable_sort(Keys.begin(), Keys.end());
    Sum += Keys[7] + Buckets.size();
  }
  std::printf("%lu\n", Sum);
} catch (...) {
  return 1;
}
