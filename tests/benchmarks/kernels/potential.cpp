#define WORKLOAD "potential"
#include "host.h"
#include "potential.kernel"

double workload(Check &check) {
  const int n = sized(101, 300'001);
  Random random;
  vector<Position> atoms(n);
  for (Position &p : atoms) p = {random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)};
  vector<int> lists(NEIGHBOURS * n);
  for (size_t e = 0; e < lists.size(); e++) lists[e] = (e + random.below(500)) % n;
  Buffer<Position> d_atoms(atoms);
  Buffer<int> d_lists(lists);
  Buffer<double> d_out(n);

  const double ms = measure([&] { LAUNCH(potential, blocks_for(n, THREADS), THREADS, n, d_atoms, d_lists, d_out); });

  const vector<double> got = d_out.read();
  for (int i = 0; i < n; i += sized(1, 7)) {
    double want = 0;
    for (int k = 0; k < NEIGHBOURS; k++) {
      const Position &a = atoms[i], &b = atoms[lists[k * n + i]];
      const double square = std::pow(std::hypot(a.x - b.x, a.y - b.y, a.z - b.z), 2) + 0.5;
      if (square < 3) want += std::pow(square, -6) - std::pow(square, -3);
    }
    check.near("out", i, got[i], want, 1e-9);
  }
  return ms;
}
