#define WORKLOAD "row_products"
#include "host.h"
#include "row_products.kernel"

double workload(Check &check) {
  const int rows = sized(201, 16'001), columns = sized(30, 1000);
  Random random;
  const vector<float> a = random.floats(rows * columns, -1, 1), x = random.floats(columns, -1, 1);
  Buffer<float> d_a(a), d_x(x), d_y(rows);

  const double ms =
      measure([&] { LAUNCH(row_products, blocks_for(rows, THREADS), THREADS, rows, columns, d_a, d_x, d_y); });

  const vector<float> got = d_y.read();
  for (int row = 0; row < rows; row++) {
    float want = 0;
    for (int j = 0; j < columns; j++) want = std::fma(a[row * columns + j], x[j], want);
    check.equal("y", row, got[row], want);
  }
  return ms;
}
