// Counts the products of bytes that differ from a plain loop over the same rounded factors. Weights
// of one size and sign, beside the largest inputs, are the worst case for a narrow sum.
#include <cstdio>
#include <random>

#include "../../lib/engine/kernels/eight_bits.h"

int main() {
  std::mt19937 random(1);
  long wrong = 0;
  for (int trial = 0; trial < 60; trial++) {
    float w[BLOCK * PANEL];
    for (float& weight : w) {
      float choices[] = {1, -1, random() % 2 ? 1.f : -1.f, random() % 100 / 99.f, random() % 201 / 100.f - 1, float(random() % 8 == 0)};
      weight = choices[trial % 6];
    }
    WeightBlock block;
    roundWeights({w, BLOCK, PANEL, PANEL}, block);
    for (long k = 0; k < BLOCK_QUADS; k += RUN) {
      uint8_t x[4 * RUN];
      int32_t inputs[RUN];
      Quads weights[RUN], start = Quads{} + trial;
      for (uint8_t& input : x) input = trial < 30 ? 255 : random() % 256;
      std::memcpy(inputs, x, sizeof x);
      for (int q = 0; q < RUN; q++) weights[q] = *(Quads*)block.quads[k + q];
      Quads found = addProducts(start, inputs, weights);
      for (int lane = 0; lane < LANES; lane++) {
        int expected = trial;
        for (int i = 0; i < 4 * RUN; i++) expected += x[i] * int8_t(block.quads[k + i / 4][lane] >> i % 4 * 8);
        wrong += found[lane] != expected;
      }
    }
  }
  std::printf("%ld wrong\n", wrong);
}
