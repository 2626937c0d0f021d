#define WORKLOAD "warp_image"
#include "host.h"
#include "warp_image.kernel"

double workload(Check &check) {
  const int n = sized(40, 3000);
  const float cosine = 0.9375f, sine = 0.125f;
  const vector<float> in = Random().floats(n * n, 0, 1);
  Buffer<float> d_in(in), d_out(n * n);

  const dim3 grid(blocks_for(n, SIDE), blocks_for(n, SIDE)), block(SIDE, SIDE);
  const double ms = measure([&] { LAUNCH(warp_image, grid, block, n, cosine, sine, d_in, d_out); });

  const vector<float> got = d_out.read();
  for (int i = 0; i < n * n; i += sized(1, 7)) {
    const double u = i % n * cosine + i / n * sine, v = i / n * cosine + (n - i % n) * sine;
    const int left = u, top = v;
    double want = 0;
    for (int corner = 0; corner < 4 && left + 1 < n && top + 1 < n; corner++) {
      const int x = left + corner % 2, y = top + corner / 2;
      want += (1 - std::fabs(u - x)) * (1 - std::fabs(v - y)) * in[y * n + x];
    }
    check.near("out", i, got[i], want, 1e-5);
  }
  return ms;
}
