// Sums of products of bytes, four to each lane of a vector, in the best form that the processor has.
// Inputs are unsigned, and weights signed.
#pragma once
#include "vector.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

typedef int32_t Quads __attribute__((vector_size(4 * LANES), aligned(4), may_alias));

// `Pairs` first adds two neighbouring products in 16 bits. That is exact only if their weights sum
// to within ±128, since 255 × 128 < 2¹⁵.
enum class ByteForm { Vnni, Pairs, Portable };

#if defined(__AVX512VNNI__) || (defined(__AVXVNNI__) && !defined(__AVX512F__))
constexpr ByteForm BYTE_FORM = ByteForm::Vnni;

inline Quads addProducts(Quads sum, int32_t inputs, Quads weights) {
#ifdef __AVX512VNNI__
  return (Quads)_mm512_dpbusd_epi32((__m512i)sum, _mm512_set1_epi32(inputs), (__m512i)weights);
#else
  return (Quads)_mm256_dpbusd_avx_epi32((__m256i)sum, _mm256_set1_epi32(inputs), (__m256i)weights);
#endif
}

#elif defined(__AVX512BW__)
constexpr ByteForm BYTE_FORM = ByteForm::Pairs;

inline Quads addProducts(Quads sum, int32_t inputs, Quads weights) {
  __m512i pairs = _mm512_maddubs_epi16(_mm512_set1_epi32(inputs), (__m512i)weights);
  return sum + (Quads)_mm512_madd_epi16(pairs, _mm512_set1_epi16(1));
}

#elif defined(__AVX2__) && !defined(__AVX512F__)
constexpr ByteForm BYTE_FORM = ByteForm::Pairs;

inline Quads addProducts(Quads sum, int32_t inputs, Quads weights) {
  __m256i pairs = _mm256_maddubs_epi16(_mm256_set1_epi32(inputs), (__m256i)weights);
  return sum + (Quads)_mm256_madd_epi16(pairs, _mm256_set1_epi16(1));
}

#else
constexpr ByteForm BYTE_FORM = ByteForm::Portable;

inline Quads addProducts(Quads sum, int32_t inputs, Quads weights) {
  for (int shift = 0; shift < 32; shift += 8) sum += ((weights << shift) >> 24) * int32_t((uint32_t(inputs) << shift) >> 24);
  return sum;
}
#endif
