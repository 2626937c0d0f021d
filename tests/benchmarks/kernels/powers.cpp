#define WORKLOAD "powers"
#include "host.h"
#include "powers.kernel"

double workload(Check &check) {
  const int n = sized(101, 200'001);
  const uint32_t modulus = 4'000'000'007;
  const vector<uint32_t> exponents = Random().words(n);
  Buffer<uint32_t> d_exponents(exponents), d_out(n);

  const double ms = measure([&] { LAUNCH(powers, blocks_for(n, THREADS), THREADS, n, modulus, d_exponents, d_out); });

  const vector<uint32_t> got = d_out.read();
  for (int i = 0; i < n; i += sized(1, 7)) {
    uint64_t want = 1;
    for (int bit = 31; bit >= 0; bit--) want = want * want % modulus * (exponents[i] >> bit & 1 ? i : 1) % modulus;
    check.equal("out", i, got[i], want);
  }
  return ms;
}
