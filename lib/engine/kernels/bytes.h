// Sums of products of bytes, four to each lane of a vector, in the best form that the processor has.
// Inputs are unsigned, and weights signed.
#pragma once
#include "vector.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

typedef int32_t Quads __attribute__((vector_size(4 * LANES), aligned(4), may_alias));

// `addProducts` takes a run of quads at once. `Narrow` first sums in 16 bits, the lower two bytes of
// the run's quads apart from the upper two. That is exact only if the positive weights of such a
// sum come to at most 128, and the negative ones too, since 255 × 128 < 2¹⁵.
enum class ByteForm { Vnni, Narrow, Portable };

#if defined(__AVX512VNNI__) || (defined(__AVXVNNI__) && !defined(__AVX512F__))
constexpr ByteForm BYTE_FORM = ByteForm::Vnni;
constexpr int RUN = 1;

inline Quads addProducts(Quads sum, const int32_t* inputs, const Quads* weights) {
#ifdef __AVX512VNNI__
  return (Quads)_mm512_dpbusd_epi32((__m512i)sum, _mm512_set1_epi32(*inputs), (__m512i)*weights);
#else
  return (Quads)_mm256_dpbusd_avx_epi32((__m256i)sum, _mm256_set1_epi32(*inputs), (__m256i)*weights);
#endif
}

#elif defined(__AVX512BW__) || (defined(__AVX2__) && !defined(__AVX512F__))
constexpr ByteForm BYTE_FORM = ByteForm::Narrow;
constexpr int RUN = 4;

#ifdef __AVX512BW__
#define WIDEST(name) _mm512_##name
typedef __m512i Whole;
#else
#define WIDEST(name) _mm256_##name
typedef __m256i Whole;
#endif

inline Quads addProducts(Quads sum, const int32_t* inputs, const Quads* weights) {
  auto pairs = [&](int q) { return WIDEST(maddubs_epi16)(WIDEST(set1_epi32)(inputs[q]), (Whole)weights[q]); };
  Whole narrow = pairs(0);
#pragma GCC unroll 4
  for (int q = 1; q < RUN; q++) narrow = WIDEST(add_epi16)(narrow, pairs(q));
  return sum + (Quads)WIDEST(madd_epi16)(narrow, WIDEST(set1_epi16)(1));
}

#else
constexpr ByteForm BYTE_FORM = ByteForm::Portable;
constexpr int RUN = 1;

inline Quads addProducts(Quads sum, const int32_t* inputs, const Quads* weights) {
  for (int shift = 0; shift < 32; shift += 8) sum += ((*weights << shift) >> 24) * int32_t((uint32_t(*inputs) << shift) >> 24);
  return sum;
}
#endif
