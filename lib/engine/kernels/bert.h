// A whole layer of BERT in 8 bits. It takes a few sentences through all the steps while their states
// are in the cache. Mirrors ../../nn/bert.ts.
#pragma once
#include "attention.h"
#include "rows.h"

// Rows that make it worth reading all of a layer's weights.
constexpr long BAND_ROWS = 72;

// GELU by a polynomial, within 3 × 10⁻⁴, which is far finer than the rounding that follows it.
inline float roughGelu(float x, float) {
  float t = std::min(std::max(x, -3.8f), 3.8f), s = t * t;
  float series = -0.000981471476f + s * (6.53104052e-05f + s * (-2.48709237e-06f + s * 4.06054234e-08f));
  return x * (0.5f + t * (0.399378945f + s * (-0.0664642461f + s * (0.00959583426f + s * series))));
}

// (x, lengths, [heads, inner width], 1 / divisor, ε, then the rounded matrix and the bias of qkv,
//  out, up and down, then the gain and bias of the two norms) → y
inline void bertLayer(Call& call) {
  View x = call.matrix(0);
  long n = x.columns, sentences = call.size(1);
  const int *lengths = call.indices(1, sentences, INT32_MAX), *sizes = call.indices(2, 2, INT32_MAX);
  long heads = sizes[0], inner = sizes[1];
  require(heads > 0 && n % heads == 0, "the heads do not fit the width");
  float scale = *call.values(3, 1), epsilon = *call.values(4, 1);
  auto dense = [&](int i, long input, long output) {
    auto W = call.values<WeightBlock>(i, panelsIn(output) * blocksIn(input) * WEIGHT_BLOCK_FLOATS);
    const float* bias = call.values(i + 1, output);
    return [=](const float* x, long rows, float* y) { multiplyBytes({x, rows, input, input}, W, output, y, bias); };
  };
  auto residualNorm = [&](int i) {
    const float *gain = call.values(i, n), *bias = call.values(i + 1, n);
    return [=](const float* before, float* change, long rows) {
      inBlocks(rows, rowsPerTask(n), [&](long from, long to) {
        for (long i = from * n; i < to * n; i += n) {
#pragma omp simd
          for (long j = i; j < i + n; j++) change[j] += before[j];
          normalise(change + i, gain, bias, epsilon, change + i, n);
        }
      });
    };
  };
  auto qkv = dense(5, n, 3 * n), out = dense(7, n, n), up = dense(9, n, inner), down = dense(11, inner, n);
  auto first = residualNorm(13), second = residualNorm(15);

  // The first sentence and row of each band. Few rows make one band, whose steps share the threads.
  std::vector<std::pair<long, long>> bands{{0, 0}};
  long row = 0;
  for (long s = 0; s < sentences; row += lengths[s++]) {
    bool isFull = row - bands.back().second >= BAND_ROWS;
    if (isFull && x.rows - row >= BAND_ROWS / 2) bands.push_back({s, row});
  }
  require(row == x.rows, "the lengths do not fit the rows");
  if (bands.size() < 3 * size_t(pool.size)) bands.resize(1);
  bands.push_back({sentences, row});

  float* y = call.output(call.shape(0));
  pool.run(bands.size() - 1, [&](int b) {
    auto [from, top] = bands[b];
    long rows = bands[b + 1].second - top;
    Buffer wide(rows * std::max(inner, 3 * n)), attended(rows * n);
    const float* input = x.data + top * n;
    float* output = y + top * n;
    qkv(input, rows, wide);
    Attention({wide, rows, 3 * n, 3 * n}, lengths + from, bands[b + 1].first - from, heads, rows, scale).forward(output);
    out(output, rows, attended);
    first(input, attended, rows);
    up(attended, rows, wide);
    eachElement<roughGelu>(wide, wide, wide, rows * inner);
    down(wide, rows, output);
    second(attended, output, rows);
  });
}
