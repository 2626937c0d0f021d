#define WORKLOAD "bins"
#include "host.h"
#include "bins.kernel"

double workload(Check &check) {
  const int n = sized(1001, 4'000'001);
  const uint32_t count = sized(300, 1'000'003);
  const vector<uint32_t> samples = Random().words(n);
  vector<int> want(count);
  Buffer<uint32_t> d_samples(samples);
  Buffer<int> d_sums(want);

  const double ms = measure([&] { d_sums.write(want); },
                            [&] { LAUNCH(bins, blocks_for(n, THREADS), THREADS, n, count, d_samples, d_sums); });

  for (uint32_t sample : samples) want[sample % count] += sample >> 28;
  const vector<int> got = d_sums.read();
  for (uint32_t i = 0; i < count; i++) check.equal("sums", i, got[i], want[i]);
  return ms;
}
