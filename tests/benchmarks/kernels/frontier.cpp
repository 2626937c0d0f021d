#define WORKLOAD "frontier"
#include "host.h"
#include "frontier.kernel"

double workload(Check &check) {
  const int n = sized(1001, 2'000'001), level = 3;
  Random random;
  vector<int> first = {0}, neighbours, depth(n);
  for (int node = 0; node < n; node++) {
    depth[node] = random.below(2) ? -1 : level - (int)random.below(2);
    for (int left = random.below(13); left > 0; left--) neighbours.push_back((node + random.below(5000)) % n);
    first.push_back(neighbours.size());
  }
  Buffer<int> d_first(first), d_neighbours(neighbours), d_depth(depth);

  const double ms =
      measure([&] { d_depth.write(depth); },
              [&] { LAUNCH(frontier, blocks_for(n, THREADS), THREADS, n, level, d_first, d_neighbours, d_depth); });

  vector<int> want = depth;
  for (int node = 0; node < n; node++)
    for (int e = first[node]; depth[node] == level && e < first[node + 1]; e++)
      if (depth[neighbours[e]] < 0) want[neighbours[e]] = level + 1;
  const vector<int> got = d_depth.read();
  for (int node = 0; node < n; node++) check.equal("depth", node, got[node], want[node]);
  return ms;
}
