// Counts the lanes in which `addProducts` differs from a plain loop, extreme bytes included.
#include <algorithm>
#include <cstdio>
#include <random>

#include "../../lib/engine/kernels/bytes.h"

int main() {
  std::mt19937 random(1);
  auto draw = [&]() -> int { return random() % 2 ? int(random() % 255) - 127 : random() % 2 ? 127 : -127; };
  long wrong = 0;
  for (int trial = 0; trial < 10000; trial++) {
    int x[4];
    uint32_t inputs = 0;
    for (int k = 0; k < 4; k++) {
      x[k] = draw() + 128;
      inputs |= uint32_t(x[k]) << 8 * k;
    }
    Quads start = {}, weights = {}, expected = {};
    for (int lane = 0; lane < LANES; lane++) {
      start[lane] = draw();
      expected[lane] = start[lane];
      int w[4];
      for (int k = 0; k < 4; k++) {
        w[k] = draw();
        if (BYTE_FORM == ByteForm::Pairs && k % 2) w[k] = std::clamp(w[k], -128 - w[k - 1], 128 - w[k - 1]);
        weights[lane] |= uint32_t(w[k] & 255) << 8 * k;
        expected[lane] += x[k] * w[k];
      }
    }
    Quads found = addProducts(start, inputs, weights);
    for (int lane = 0; lane < LANES; lane++) wrong += found[lane] != expected[lane];
  }
  std::printf("%ld wrong\n", wrong);
}
