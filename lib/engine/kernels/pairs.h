// Scores all pairs of rows, a few at a time, so that no [pairs, width] matrix is ever stored.
// Mirrors ../pairs.ts.
#pragma once
#include "op.h"

constexpr long PAIRS = 96;

// (x, from, to, b₁, gain, bias, ε, W₂, b₂) → the best score and its label, for each span
inline void bestLabels(Call& call) {
  View x = call.matrix(0), W = call.matrix(7, x.columns);
  long count = call.size(1), n = x.columns, labels = W.columns;
  const int *start = call.indices(1, count, x.rows), *end = call.indices(2, count, x.rows);
  const float *b1 = call.values(3, n), *gain = call.values(4, n), *bias = call.values(5, n);
  const float epsilon = *call.values(6, 1), *b2 = call.values(8, labels);
  require(labels > 0, "there are no labels");
  float* best = call.output({count});
  int* label = call.output<int>({count});
  Packed packed(W);
  inBlocks(count, PAIRS, [&](long from, long to) {
    Buffer hidden(PAIRS * n), scores(PAIRS * labels);
    for (long i = from; i < to; i++) {
      float* h = hidden + (i - from) * n;
      const float *left = x.data + start[i] * n, *right = x.data + end[i] * n;
#pragma omp simd
      for (long j = 0; j < n; j++) h[j] = right[j] - left[j] + b1[j];
      float inverse = centre(h, h, n, epsilon);
#pragma omp simd
      for (long j = 0; j < n; j++) h[j] = rectified(h[j] * inverse * gain[j] + bias[j]);
      std::copy_n(b2, labels, scores + (i - from) * labels);
    }
    packed.multiply({hidden, to - from, n, n}, scores, true);
    for (long i = from; i < to; i++) {
      const float* row = scores + (i - from) * labels;
      // A row of NaN has no largest value, and takes the first label.
      label[i] = (std::find(row, row + labels, largest(row, labels)) - row) % labels;
      best[i] = row[label[i]];
    }
  });
}

// (head, dependent, their shares of the hidden layer, h, d, W, w) → w·ReLU(shares + W(head ⊙ dependent))
inline void pairScores(Call& call) {
  View head = call.matrix(0), dependent = call.matrix(1, head.rows, head.columns);
  View W = call.matrix(6, head.columns);
  long count = call.size(4), n = head.columns, m = W.columns;
  const float *ofHead = call.values(2, head.rows * m), *ofDependent = call.values(3, head.rows * m);
  const int *h = call.indices(4, count, head.rows), *d = call.indices(5, count, head.rows);
  const float* w = call.values(7, m);
  float* result = call.output({count});
  Packed packed(W);
  inBlocks(count, PAIRS, [&](long from, long to) {
    Buffer products(PAIRS * n), hidden(PAIRS * m);
    for (long i = from; i < to; i++) {
      float *product = products + (i - from) * n, *row = hidden + (i - from) * m;
#pragma omp simd
      for (long j = 0; j < n; j++) product[j] = head.data[h[i] * n + j] * dependent.data[d[i] * n + j];
#pragma omp simd
      for (long j = 0; j < m; j++) row[j] = ofHead[h[i] * m + j] + ofDependent[d[i] * m + j];
    }
    packed.multiply({products, to - from, n, n}, hidden, true);
    float* all = hidden;
#pragma omp simd
    for (long j = 0; j < (to - from) * m; j++) all[j] = rectified(all[j]);
    for (long i = from; i < to; i++) result[i] = dot(all + (i - from) * m, w, m);
  });
}

// (x, y, W, b) → for each class c, (x·W + b)[c's columns] · y, row by row
inline void bilinear(Call& call) {
  View x = call.matrix(0), y = call.matrix(1, x.rows), W = call.matrix(2, x.columns);
  long n = y.columns;
  require(n > 0 && W.columns % n == 0, "the weights do not fit the rows");
  long classes = W.columns / n;
  const float* b = call.values(3, W.columns);
  float* result = call.output({x.rows, classes});
  inBlocks(classes, 4, [&](long from, long to) {
    Buffer queries(PAIRS * n);
    for (long c = from; c < to; c++) {
      Packed packed(W.strip(c * n, n));
      for (long top = 0; top < x.rows; top += PAIRS) {
        long rows = std::min(PAIRS, x.rows - top);
        packed.multiply(x.band(top, rows), queries);
        for (long i = 0; i < rows; i++) {
          const float *query = queries + i * n, *bias = b + c * n, *key = y.data + (top + i) * n;
          Vector sums = {};
          long j = 0;
          for (; j + LANES <= n; j += LANES) sums += (*(const Vector*)(query + j) + *(const Vector*)(bias + j)) * *(const Vector*)(key + j);
          float total = across(sums, std::plus());
          for (; j < n; j++) total += (query[j] + bias[j]) * key[j];
          result[(top + i) * classes + c] = total;
        }
      }
    }
  });
}
