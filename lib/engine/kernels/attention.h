// Self-attention over sentences laid end to end, with no padding. Mirrors ../attention.ts.
#pragma once
#include "op.h"

// The inputs that both passes start with: qkv, lengths, [heads, reach], 1 / divisor, mask or nothing.
// qkv is [parts × rows, 3 × heads × width]; a head's vector joins its slice of every part.
struct Attention {
  explicit Attention(Call& call)
      : Attention(call.matrix(0), call.indices(1, call.size(1), INT32_MAX), call.size(1),
                  call.values<int>(2, 2)[0], call.values<int>(2, 2)[1], *call.values(3, 1)) {
    if (call.size(4)) mask = call.values(4, cells);
  }

  Attention(View qkv, const int* lengths, long sentences, long heads, long reach, float scale)
      : qkv(qkv), sentences(sentences), heads(heads), reach(reach), lengths(lengths), scale(scale) {
    require(reach >= 0, "the reach is negative");
    for (long s = 0; s < sentences; s++) {
      starts.push_back(rows), squares.push_back(cells);
      rows += lengths[s], cells += heads * lengths[s] * lengths[s];
    }
    require(rows > 0 && heads > 0 && qkv.rows % rows == 0 && qkv.columns % (3 * heads) == 0,
            "the queries, keys and values do not fit the lengths and heads");
    parts = qkv.rows / rows, width = qkv.columns / (3 * heads), joined = parts * width;
  }

  // Writes [parts × rows, heads × width].
  void forward(float* result) const {
    long shares = sentences < 4 * pool.size ? heads : 1;
    pool.run(sentences * shares, [&](int task) {
      long s = task / shares, n = lengths[s];
      Buffer weights(n * PANEL), panel(std::max(n, width) * PANEL);
      for (long h = task % shares; h < heads; h += shares) {
        for (long i = 0; i < n; i += PANEL) attendFrom(s, h, i, weights, panel, result);
      }
    });
  }

  // A panel of a head's queries, from `first` on. The weights are [keys, queries], so that a softmax
  // runs down the lanes, and a short sentence still fills whole vectors.
  void attendFrom(long s, long h, long first, float* weights, float* panel, float* result) const {
    long n = lengths[s], count = std::min<long>(PANEL, n - first), padded = (count + LANES - 1) / LANES * LANES;
    auto slice = [&](long part, long role) {
      return qkv.band(part * rows + starts[s], n).strip((role * heads + h) * width, width);
    };
    for (long p = 0; p < parts; p++) {
      packQueries(slice(p, 0).band(first, count), panel);
      tiles(slice(p, 1), panel, weights, PANEL, padded, p > 0);
    }
    auto eachBarred = [&](float value) {
      for (long j = 0; reach < n - 1 && j < n; j++) {
        for (long i = 0; i < count; i++) if (std::abs(first + i - j) > reach) weights[j * PANEL + i] = value;
      }
    };
    eachBarred(-1e30f);
    for (float* lanes = weights; lanes < weights + padded; lanes += LANES) softmaxDown(lanes, n);
    eachBarred(0);
    for (long i = 0; mask && i < count; i++) {
      for (long j = 0; j < n; j++) weights[j * PANEL + i] *= mask[squares[s] + (h * n + first + i) * n + j];
    }
    for (long p = 0; p < parts; p++) {
      for (long k = 0; k < width; k += PANEL) {
        View V = slice(p, 2).strip(k, std::min<long>(PANEL, width - k));
        if (V.columns % LANES) pack(V, panel);
        else for (long j = 0; j < n; j++) {
#pragma GCC unroll 4
          for (long v = 0; v < PANEL; v += LANES) {
            if (v < V.columns) *(Vector*)(panel + j * PANEL + v) = *(const Vector*)(V.data + j * V.rowStep + v);
          }
        }
        float* out = result + ((p * rows + starts[s] + first) * heads + h) * width + k;
        tiles({weights, count, n, 1, PANEL}, panel, out, heads * width, V.columns, false);
      }
    }
  }

  // As `pack` of the transpose. The last query fills the spare lanes.
  static void packQueries(View Q, float* panel) {
    if (Q.columns % LANES) return pack(Q.transposed(), panel);
    for (long first = 0; first < Q.rows; first += LANES) {
      for (long k = 0; k < Q.columns; k += LANES) {
        Vector square[LANES];
#pragma GCC unroll 16
        for (int i = 0; i < LANES; i++) square[i] = *(const Vector*)(Q.data + std::min(first + i, Q.rows - 1) * Q.rowStep + k);
        transpose(square);
#pragma GCC unroll 16
        for (int i = 0; i < LANES; i++) *(Vector*)(panel + (k + i) * PANEL + first) = square[i];
      }
    }
  }

  void softmaxDown(float* lanes, long n) const {
    auto row = [=](long j) -> Vector& { return *(Vector*)(lanes + j * PANEL); };
    Vector top = row(0), total = {};
    for (long j = 1; j < n; j++) top = row(j) > top ? row(j) : top;
    for (long j = 0; j < n; j++) {
      row(j) = (row(j) - top) * scale;
#pragma omp simd
      for (int i = 0; i < LANES; i++) lanes[j * PANEL + i] = exponential(lanes[j * PANEL + i]);
      total += row(j);
    }
    Vector inverse = 1 / total;
    for (long j = 0; j < n; j++) row(j) *= inverse;
  }

  // Calls copy(place in a matrix of `columns` columns, place in a head's [length, joined] matrix).
  template <typename Copy>
  void eachSlice(long s, long slot, long columns, Copy copy) const {
    for (long p = 0; p < parts; p++) {
      for (long t = 0; t < lengths[s]; t++) {
        copy((p * rows + starts[s] + t) * columns + slot * width, t * joined + p * width);
      }
    }
  }
  View read(View from, long s, long slot, float* head) const {
    eachSlice(s, slot, from.columns, [&](long i, long k) {
#pragma omp simd
      for (long j = 0; j < width; j++) head[k + j] = from.data[i + j];
    });
    return {head, lengths[s], joined, joined};
  }
  // Puts a·b in a head's slices of `to`.
  void write(View a, View b, float* head, float* to, long columns, long s, long slot) const {
    multiply(a, b, head, joined);
    eachSlice(s, slot, columns, [&](long i, long k) {
#pragma omp simd
      for (long j = 0; j < width; j++) to[i + j] = head[k + j];
    });
  }

  // Sets the cells of an [n, n] matrix that lie further than `reach` from its diagonal.
  void fillPastReach(float* square, long n, float value) const {
    for (long i = 0; i < n; i++) {
      for (long j = 0; j < i - reach; j++) square[i * n + j] = square[j * n + i] = value;
    }
  }

  // Calls body(sentence, head, Q, K, V, softmax weights, mask or null, spare memory) for every head.
  // The weights are computed again in the backward pass, which is cheaper than keeping them.
  template <typename Body>
  void eachHead(Body body) const {
    pool.run(sentences * heads, [&](int task) {
      long s = task / heads, h = task % heads, n = lengths[s], size = n * joined;
      Buffer memory(5 * size + 2 * n * n);
      View Q = read(qkv, s, h, memory), K = read(qkv, s, heads + h, memory + size);
      View V = read(qkv, s, 2 * heads + h, memory + 2 * size);
      float* weights = memory + 3 * size;
      multiply(Q, K.transposed(), weights, n);
      fillPastReach(weights, n, -1e30f);
      for (float* row = weights; row < weights + n * n; row += n) {
        float top = largest(row, n);
#pragma omp simd
        for (long j = 0; j < n; j++) row[j] -= top;
      }
#pragma omp simd
      for (long i = 0; i < n * n; i++) weights[i] = exponential(weights[i] * scale);
      fillPastReach(weights, n, 0);
      for (float* row = weights; row < weights + n * n; row += n) {
        float inverse = 1 / sum(row, n);
#pragma omp simd
        for (long j = 0; j < n; j++) row[j] *= inverse;
      }
      body(s, h, Q, K, V, weights, mask ? mask + squares[s] + h * n * n : nullptr, weights + n * n);
    });
  }

  View qkv;
  long sentences, heads, reach, parts, width, joined, rows = 0, cells = 0;
  const int* lengths;
  const float* mask = nullptr;
  float scale;
  std::vector<long> starts, squares;
};

// (qkv, lengths, [heads, reach], 1 / divisor, mask) → [parts × rows, heads × width]
inline void attention(Call& call) {
  Attention a(call);
  a.forward(call.output({a.qkv.rows, a.heads * a.width}));
}

// (the same, dy) → the gradient of qkv
inline void attentionGradient(Call& call) {
  Attention a(call);
  View dAll = call.matrix(5, a.qkv.rows, a.heads * a.width);
  float* result = call.output(call.shape(0));
  a.eachHead([&](long s, long h, View Q, View K, View V, float* weights, const float* mask, float* spare) {
    long n = V.rows;
    float *slopes = spare, *head = spare + n * n;
    View dy = a.read(dAll, s, h, head + n * a.joined), dLogits{slopes, n, n, n};
    multiply(dy, V.transposed(), slopes, n);
    for (long i = 0; mask && i < n * n; i++) slopes[i] *= mask[i];
    for (long i = 0; i < n * n; i += n) {
      float mean = dot(slopes + i, weights + i, n);
#pragma omp simd
      for (long j = i; j < i + n; j++) slopes[j] = (slopes[j] - mean) * weights[j] * a.scale;
    }
    for (long i = 0; mask && i < n * n; i++) weights[i] *= mask[i];
    a.write(dLogits, K, head, result, a.qkv.columns, s, h);
    a.write(dLogits.transposed(), Q, head, result, a.qkv.columns, s, a.heads + h);
    a.write(View{weights, n, n, n}.transposed(), dy, head, result, a.qkv.columns, s, 2 * a.heads + h);
  });
}
