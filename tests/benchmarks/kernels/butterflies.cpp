#define WORKLOAD "butterflies"
#include "host.h"
#include "butterflies.kernel"

double workload(Check &check) {
  const int tiles = sized(4, 8000), n = tiles * 2 * THREADS;
  vector<float> want = Random().floats(n, -1, 1);
  Buffer<float> d_in(want), d_out(n);

  const double ms = measure([&] { LAUNCH(butterflies, tiles, THREADS, d_in, d_out); });

  for (int span = 1; span <= THREADS; span *= 2)
    for (int i = 0; i < n; i++)
      if (!(i & span)) {
        const float a = want[i], b = want[i + span];
        want[i] = a + b, want[i + span] = a - b;
      }
  const vector<float> got = d_out.read();
  for (int i = 0; i < n; i++) check.equal("out", i, got[i], want[i]);
  return ms;
}
