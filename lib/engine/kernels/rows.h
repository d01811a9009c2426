// Kernels over the rows of a matrix. Each mirrors a function of ../ops.ts.
#pragma once
#include "bfloat16.h"
#include "eight_bits.h"
#include "op.h"

using Product = void(View, View, float*, long, const float*);

// (x, W, b or nothing) → x·W + b
template <Product product>
void affine(Call& call) {
  View x = call.matrix(0), W = call.matrix(1, x.columns);
  const float* bias = call.size(2) ? call.values(2, W.columns) : nullptr;
  product(x, W, call.output({x.rows, W.columns}), W.columns, bias);
}

inline void sumRows(View x, float* total) {
  inBlocks(x.columns, 128, [&](long from, long to) {
    std::fill(total + from, total + to, 0.f);
    for (long i = 0; i < x.rows; i++) {
#pragma omp simd
      for (long j = from; j < to; j++) total[j] += x.data[i * x.rowStep + j];
    }
  });
}

// (dy, x, W) → dx, dW, db
template <Product product>
void affineGradient(Call& call) {
  View dy = call.matrix(0), x = call.matrix(1, dy.rows), W = call.matrix(2, x.columns, dy.columns);
  product(dy, W.transposed(), call.output(call.shape(1)), x.columns, nullptr);
  product(x.transposed(), dy, call.output(call.shape(2)), W.columns, nullptr);
  sumRows(dy, call.output({W.columns}));
}

// (dy, W) → dx, where W does not learn
template <Product product>
void affineInputGradient(Call& call) {
  View dy = call.matrix(0), W = call.matrix(1);
  require(W.columns == dy.columns, "the gradient does not fit the weights");
  product(dy, W.transposed(), call.output({dy.rows, W.rows}), W.rows, nullptr);
}

constexpr long WEIGHT_BLOCK_FLOATS = sizeof(WeightBlock) / sizeof(float);

// (W) → W or its transpose, rounded to 8 bits
template <bool TRANSPOSED>
void toEightBits(Call& call) {
  View W = TRANSPOSED ? call.matrix(0).transposed() : call.matrix(0);
  roundMatrix(W, (WeightBlock*)call.output({panelsIn(W.columns), blocksIn(W.rows), WEIGHT_BLOCK_FLOATS}));
}

// (x, a rounded W, its columns, b or nothing) → x·W + b
inline void eightBitAffine(Call& call) {
  View x = call.matrix(0);
  long columns = *call.indices(2, 1, INT32_MAX);
  auto W = call.values<WeightBlock>(1, panelsIn(columns) * blocksIn(x.columns) * WEIGHT_BLOCK_FLOATS);
  const float* bias = call.size(3) ? call.values(3, columns) : nullptr;
  multiplyBytes(x, W, columns, call.output({x.rows, columns}), bias);
}

template <float (*f)(float, float)>
void eachElement(const float* a, const float* b, float* result, long size) {
  auto vector = [](const float* a, const float* b, float* result) {
#pragma omp simd
    for (int i = 0; i < LANES; i++) result[i] = f(a[i], b[i]);
  };
  inBlocks(size, 32768, [&](long from, long to) {
    for (; from + LANES <= to; from += LANES) vector(a + from, b + from, result + from);
    // The last few go through the same instructions, so that rounding does not depend on position.
    float rest[3][LANES] = {};
    std::copy(a + from, a + to, rest[0]), std::copy(b + from, b + to, rest[1]);
    vector(rest[0], rest[1], rest[2]);
    std::copy_n(rest[2], to - from, result + from);
  });
}

// (a, b) → f(a, b), for equal shapes
template <float (*f)(float, float)>
void elementwise(Call& call) {
  long size = call.size(0);
  const float *a = call.values(0, size), *b = call.values(1, size);
  eachElement<f>(a, b, call.output(call.shape(0)), size);
}
inline float plus(float a, float b) { return a + b; }
inline float times(float a, float b) { return a * b; }
inline float wherePositive(float a, float b) { return b <= 0.f ? 0.f : a; }
inline float gated(float a, float x) { return a * normalShare(x); }
inline float geluSlope(float dy, float x) {
  return dy * (normalShare(x) + x * 0.398942280f * exponential(-0.5f * x * x));
}

// (x, index) → the rows of x at index
inline void gather(Call& call) {
  View x = call.matrix(0);
  long count = call.size(1), width = x.columns;
  const int* index = call.indices(1, count, x.rows);
  float* result = call.output({count, width});
  inBlocks(count, rowsPerTask(width), [&](long from, long to) {
    for (long i = from; i < to; i++) std::copy_n(x.data + index[i] * width, width, result + i * width);
  });
}

// (dy, index, rows) → dx
inline void gatherGradient(Call& call) {
  View dy = call.matrix(0);
  long rows = *call.values<int>(2, 1), width = dy.columns;
  const int* index = call.indices(1, dy.rows, rows);
  float* dx = call.output({rows, width});
  // Each task owns some rows of dx, and adds to them in the order of the index.
  inBlocks(rows, std::max(rowsPerTask(width), rows / pool.size + 1), [&](long from, long to) {
    std::fill(dx + from * width, dx + to * width, 0.f);
    for (long i = 0; i < dy.rows; i++) {
      if (index[i] < from || index[i] >= to) continue;
#pragma omp simd
      for (long j = 0; j < width; j++) dx[index[i] * width + j] += dy.data[i * width + j];
    }
  });
}

[[gnu::noinline]] inline void normalise(const float* x, const float* gain, const float* bias, float epsilon, float* y, long n) {
  float inverse = centre(x, y, n, epsilon);
#pragma omp simd
  for (long j = 0; j < n; j++) y[j] = y[j] * inverse * gain[j] + bias[j];
}

// (x, gain, bias, ε) → y
inline void layerNorm(Call& call) {
  View x = call.matrix(0);
  long n = x.columns;
  const float *gain = call.values(1, n), *bias = call.values(2, n), epsilon = *call.values(3, 1);
  float* result = call.output(call.shape(0));
  inBlocks(x.rows, rowsPerTask(n), [&](long from, long to) {
    for (long i = from; i < to; i++) normalise(x.data + i * n, gain, bias, epsilon, result + i * n, n);
  });
}

// (dy, x, gain, ε) → dx, dGain, dBias
inline void layerNormGradient(Call& call) {
  View dy = call.matrix(0), x = call.matrix(1, dy.rows, dy.columns);
  long n = x.columns, block = rowsPerTask(n), blocks = (x.rows + block - 1) / block;
  const float *gain = call.values(2, n), epsilon = *call.values(3, 1);
  float* result = call.output(call.shape(0));
  Buffer partial(blocks * 2 * n);
  inBlocks(x.rows, block, [&](long from, long to) {
    float *dGain = partial + from / block * 2 * n, *dBias = dGain + n;
    std::fill_n(dGain, 2 * n, 0.f);
    Buffer buffer(n);
    float* normal = buffer;
    for (long i = from; i < to; i++) {
      const float* d = dy.data + i * n;
      float *dx = result + i * n, inverse = centre(x.data + i * n, normal, n, epsilon);
#pragma omp simd
      for (long j = 0; j < n; j++) {
        normal[j] *= inverse, dx[j] = d[j] * gain[j];
        dGain[j] += d[j] * normal[j], dBias[j] += d[j];
      }
      float mean = sum(dx, n) / n, along = dot(dx, normal, n) / n;
#pragma omp simd
      for (long j = 0; j < n; j++) dx[j] = (dx[j] - mean - normal[j] * along) * inverse;
    }
  });
  sumRows({partial, blocks, n, 2 * n}, call.output({n}));
  sumRows({partial + n, blocks, n, 2 * n}, call.output({n}));
}

// (shape, two seeds, rate) → 0 with probability rate, else 1 / (1 − rate)
inline void dropoutMask(Call& call) {
  const int* sizes = call.indices(0, call.size(0), INT32_MAX);
  const uint32_t* seed = call.values<uint32_t>(1, 2);
  float rate = *call.values(2, 1), kept = 1 / (1 - rate);
  long size = 1;
  for (long d = 0; d < call.size(0); d++) size *= sizes[d];
  float* mask = call.output({sizes, sizes + call.size(0)});
  int32_t threshold = rate * (1 << 24);
  inBlocks(size, 32768, [=](long from, long to) {
    uint32_t first = from + seed[0], key = seed[1];
    float *out = mask + from, value = kept;
    int limit = threshold, count = to - from;
#pragma omp simd
    for (int i = 0; i < count; i++) {
      // A hash of the element's number, so that no state passes between threads.
      uint32_t h = (first + i) * 0x9e3779b1u;
      h = (h ^ (h >> 16) ^ key) * 0x85ebca6bu;
      h = (h ^ (h >> 13)) * 0xc2b2ae35u;
      out[i] = int((h ^ (h >> 16)) >> 8) < limit ? 0.f : value;
    }
  });
}
