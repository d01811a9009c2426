// Counts the lanes in which `addProducts` differs from a plain loop, extreme bytes included.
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
      x[k] = draw() + BYTE_SHIFT;
      inputs |= uint32_t(x[k] & 255) << 8 * k;
    }
    Quads start = {}, weights = {}, expected = {};
    for (int lane = 0; lane < LANES; lane++) {
      start[lane] = draw();
      expected[lane] = start[lane];
      for (int k = 0; k < 4; k++) {
        int w = draw();
        weights[lane] |= uint32_t(w & 255) << 8 * k;
        expected[lane] += x[k] * w;
      }
    }
    Quads found = addProducts(start, inputs, weights);
    for (int lane = 0; lane < LANES; lane++) wrong += found[lane] != expected[lane];
  }
  std::printf("%ld wrong\n", wrong);
}
