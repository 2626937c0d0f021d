#define WORKLOAD "medians"
#include "host.h"
#include "medians.kernel"

double workload(Check &check) {
  const int n = sized(501, 500'001);
  const vector<float> in = Random().floats(n + WINDOW, -1, 1);
  Buffer<float> d_in(in), d_out(n);

  const double ms = measure([&] { LAUNCH(medians, blocks_for(n, THREADS), THREADS, n, d_in, d_out); });

  const vector<float> got = d_out.read();
  for (int i = 0; i < n; i += sized(1, 7)) {
    vector<float> window(&in[i], &in[i + WINDOW]);
    std::sort(window.begin(), window.end());
    check.equal("out", i, got[i], window[WINDOW / 2]);
  }
  return ms;
}
