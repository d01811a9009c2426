// Sums of products of bytes, four to each lane of a vector, in the best form that the processor has.
// The forms give equal sums, apart from BYTE_SHIFT.
#pragma once
#include "vector.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

typedef int32_t Quads __attribute__((vector_size(4 * LANES), aligned(4), may_alias));

#if defined(__AVX512VNNI__) || (defined(__AVXVNNI__) && !defined(__AVX512F__))
// VNNI takes one factor unsigned, so this much is added to each input.
constexpr int BYTE_SHIFT = 128;

inline Quads addProducts(Quads sum, int32_t inputs, Quads weights) {
#ifdef __AVX512VNNI__
  return (Quads)_mm512_dpbusd_epi32((__m512i)sum, _mm512_set1_epi32(inputs), (__m512i)weights);
#else
  return (Quads)_mm256_dpbusd_avx_epi32((__m256i)sum, _mm256_set1_epi32(inputs), (__m256i)weights);
#endif
}

#elif defined(__AVX512BW__)
constexpr int BYTE_SHIFT = 0;

// As for AVX2, below.
inline Quads addProducts(Quads sum, int32_t inputs, Quads weights) {
  __m512i x = _mm512_set1_epi32(inputs), w = (__m512i)weights;
  __m512i turned = _mm512_mask_sub_epi8(w, _mm512_movepi8_mask(x), _mm512_setzero_si512(), w);
  return sum + (Quads)_mm512_madd_epi16(_mm512_maddubs_epi16(_mm512_abs_epi8(x), turned), _mm512_set1_epi16(1));
}

#elif defined(__AVX2__) && !defined(__AVX512F__)
constexpr int BYTE_SHIFT = 0;

// The weights take the inputs' signs. A pair of products is then at most 2 × 127², and fits 16 bits.
inline Quads addProducts(Quads sum, int32_t inputs, Quads weights) {
  __m256i x = _mm256_set1_epi32(inputs);
  __m256i pairs = _mm256_maddubs_epi16(_mm256_abs_epi8(x), _mm256_sign_epi8((__m256i)weights, x));
  return sum + (Quads)_mm256_madd_epi16(pairs, _mm256_set1_epi16(1));
}

#else
constexpr int BYTE_SHIFT = 0;

inline Quads addProducts(Quads sum, int32_t inputs, Quads weights) {
  for (int shift = 0; shift < 32; shift += 8) sum += ((weights << shift) >> 24) * (int32_t(uint32_t(inputs) << shift) >> 24);
  return sum;
}
#endif
