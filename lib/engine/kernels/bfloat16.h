// Products whose factors are rounded to bfloat16 and summed in single precision, at twice the
// arithmetic per instruction. Two neighbours along the inner dimension share the space of a float.
#pragma once
#include "product.h"

#ifdef __AVX512BF16__
#include <immintrin.h>

// Up to LANES numbers, and then zeros.
inline __m512 someOf(const float* x, long count) {
  return _mm512_maskz_loadu_ps(_bzhi_u32(~0u, std::clamp<long>(count, 0, LANES)), x);
}

// Pairs each number of x with the next in memory, or with the one `apart` on. There are `count`.
inline void pairAlong(const float* x, long count, float* pairs) {
  for (long i = 0; i < count; i += 2 * LANES) {
    __m512 low = someOf(x + i, count - i), high = someOf(x + i + LANES, count - i - LANES);
    _mm512_storeu_ps(pairs + i / 2, (__m512)_mm512_cvtne2ps_pbh(high, low));
  }
}

// Pairs rows k and k + 1 of a matrix whose rows lie in order, over `width` columns.
inline void pairAcross(View x, long k, long width, float* pairs) {
  const __m512i order = _mm512_set_epi16(31, 15, 30, 14, 29, 13, 28, 12, 27, 11, 26, 10, 25, 9, 24, 8,
                                         23, 7, 22, 6, 21, 5, 20, 4, 19, 3, 18, 2, 17, 1, 16, 0);
  for (long j = 0; j < width; j += LANES) {
    const float* at = x.data + k * x.rowStep + j;
    __m512 low = someOf(at, x.columns - j), high = someOf(at + x.rowStep, k + 1 < x.rows ? x.columns - j : 0);
    _mm512_storeu_si512(pairs + j, _mm512_permutexvar_epi16(order, (__m512i)_mm512_cvtne2ps_pbh(high, low)));
  }
}

// Weights come from main memory, in runs too short for the processor to foresee.
inline void fetch(const float* x, long count) {
  for (long i = 0; i < count; i += LANES) __builtin_prefetch(x + i);
}

struct Paired {
  static constexpr long HELD = 2;
  static void pack(View b, float* panel) {
    if (b.columnStep == 1) {
      for (long k = 0; k < b.rows; k += 2) {
        for (long ahead : {16, 17}) fetch(b.data + (k + ahead) * b.rowStep, PANEL);
        pairAcross(b, k, PANEL, panel + k / 2 * PANEL);
      }
      return;
    }
    constexpr long STEP = DEPTH + LANES;
    alignas(64) float pairs[PANEL * STEP];
    for (long j = 0; j < b.columns; j++) {
      fetch(b.data + (j + 2) * b.columnStep, b.rows);
      pairAlong(b.data + j * b.columnStep, b.rows, pairs + j * STEP);
    }
    ::pack({pairs, (b.rows + 1) / 2, b.columns, 1, STEP}, panel);
  }
  static Vector add(Vector sum, const float* a, Vector b) {
    return _mm512_dpbf16_ps(sum, (__m512bh)_mm512_set1_ps(*a), (__m512bh)b);
  }
};

inline void multiplyRounded(View a, View b, float* c, long step, const float* bias = nullptr) {
  bool inOrder = a.columnStep == 1;
  long depth = (a.columns + 1) / 2, lines = inOrder ? a.rows : depth;
  // An odd number of cache lines, so that lines do not compete for one set of the cache.
  long apart = (((inOrder ? depth : a.rows) + LANES - 1) / LANES | 1) * LANES;
  Buffer pairs(lines * apart);
  inBlocks(lines, 64, [&](long from, long to) {
    for (long i = from; i < to; i++) {
      if (inOrder) pairAlong(a.data + i * a.rowStep, a.columns, pairs + i * apart);
      else pairAcross(a.transposed(), 2 * i, a.rows, pairs + i * apart);
    }
  });
  multiply<Paired>({pairs, a.rows, depth, inOrder ? apart : 1, inOrder ? 1 : apart}, b, c, step, bias);
}

#else
// Rounding would gain nothing on other processors.
inline void multiplyRounded(View a, View b, float* c, long step, const float* bias = nullptr) {
  multiply(a, b, c, step, bias);
}
#endif
