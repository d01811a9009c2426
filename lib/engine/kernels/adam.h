// Adam, in one pass over memory that the threads share. TensorFlow's own would run on one of them.
#pragma once
#include "op.h"

// (θ, m, v, β₁ᵗ, β₂ᵗ, rate, β₁, β₂, ε, gradient) updates the first three. As in TensorFlow, the
// corrections for bias go into the rate (Kingma & Ba 2015, the end of section 2).
inline void adam(Call& call) {
  long size = call.size(9);
  const float* gradient = call.values(9, size);
  float* weights = call.variable(0, size);
  float* mean = call.variable(1, size);
  float* variance = call.variable(2, size);
  auto number = [&](int i) { return *call.values(i, 1); };
  float rate = number(5) * std::sqrt(1 - number(4)) / (1 - number(3));
  float meanShare = 1 - number(6), varianceShare = 1 - number(7), epsilon = number(8);
  inBlocks(size, 32768, [=](long from, long to) {
#pragma omp simd
    for (long i = from; i < to; i++) {
      mean[i] += (gradient[i] - mean[i]) * meanShare;
      variance[i] += (gradient[i] * gradient[i] - variance[i]) * varianceShare;
      weights[i] -= mean[i] * rate / (std::sqrt(variance[i]) + epsilon);
    }
  });
}
