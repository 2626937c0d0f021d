#define WORKLOAD "grey"
#include "host.h"
#include "grey.kernel"

double workload(Check &check) {
  const int n = sized(5001, 16'000'001);
  Random random;
  vector<unsigned char> rgb(3 * n), curve(256);
  for (auto *bytes : {&rgb, &curve})
    for (unsigned char &byte : *bytes) byte = random.bits();
  Buffer<unsigned char> d_rgb(rgb), d_curve(curve), d_out(n);

  const double ms = measure([&] { LAUNCH(grey, blocks_for(n, THREADS), THREADS, n, d_rgb, d_curve, d_out); });

  const vector<unsigned char> got = d_out.read();
  for (int i = 0; i < n; i++)
    check.equal("out", i, got[i], curve[(77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8]);
  return ms;
}
