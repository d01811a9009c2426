// The processor's widest vectors, and the few functions of a row that the kernels share.
#pragma once
#include <cmath>
#include <cstdint>
#include <cstring>
#include <memory>
#include <utility>

#if defined(__AVX512F__)
constexpr int LANES = 16, REGISTERS = 32;
#elif defined(__AVX__)
constexpr int LANES = 8, REGISTERS = 16;
#elif defined(__aarch64__)
constexpr int LANES = 4, REGISTERS = 32;
#else
constexpr int LANES = 4, REGISTERS = 16;
#endif

typedef float Vector __attribute__((vector_size(4 * LANES), aligned(4), may_alias));

// Alternate elements of a and b, from the first or the second half of each.
template <int HALF, size_t... I>
Vector interleaved(Vector a, Vector b, std::index_sequence<I...>) {
  return __builtin_shufflevector(a, b, (HALF * LANES / 2 + I / 2 + I % 2 * LANES)...);
}

template <int BY, size_t... I>
Vector swapped(Vector a, std::index_sequence<I...>) {
  return __builtin_shufflevector(a, a, (I ^ BY)...);
}

// Joins a vector's lanes, half with half.
template <int BY = LANES / 2, typename Join>
float across(Vector a, Join join) {
  if constexpr (BY == 0) return a[0];
  else return across<BY / 2>(join(a, swapped<BY>(a, std::make_index_sequence<LANES>())), join);
}

// Transposes a square in registers: each round moves one bit of the row into the column.
inline void transpose(Vector (&rows)[LANES]) {
#pragma GCC unroll 4
  for (int round = 1; round < LANES; round *= 2) {
    Vector next[LANES];
#pragma GCC unroll 8
    for (int i = 0; i < LANES / 2; i++) {
      next[2 * i] = interleaved<0>(rows[i], rows[i + LANES / 2], std::make_index_sequence<LANES>());
      next[2 * i + 1] = interleaved<1>(rows[i], rows[i + LANES / 2], std::make_index_sequence<LANES>());
    }
#pragma GCC unroll 16
    for (int i = 0; i < LANES; i++) rows[i] = next[i];
  }
}

// Uninitialised working memory, aligned to cache lines.
class Buffer {
 public:
  explicit Buffer(long size) : memory(new float[size + 16]) {}
  operator float*() const { return (float*)(((uintptr_t)memory.get() + 63) & ~uintptr_t(63)); }

 private:
  std::unique_ptr<float[]> memory;
};

// eˣ to about one part in 10⁷, written so that loops over it vectorise. NaN stays NaN.
[[gnu::always_inline]] inline float exponential(float x) {
  x = x < -87.f ? -87.f : x > 88.f ? 88.f : x;
  // Adding 1.5 × 2²³ rounds to an integer, which lands in the low bits.
  float shifted = x * 1.44269504f + 12582912.f, n = shifted - 12582912.f;
  float r = x - n * 0.693359375f + n * 2.12194440e-4f;  // x − n ln 2, with ln 2 in two parts
  float series = 1.f / 720 + r * (1.f / 5040);
  series = 1.f / 6 + r * (1.f / 24 + r * (1.f / 120 + r * series));
  series = 1.f + r * (1.f + r * (0.5f + r * series));
  uint32_t bits;
  std::memcpy(&bits, &shifted, 4);
  bits = (bits + 127) << 23;
  float power;
  std::memcpy(&power, &bits, 4);
  return series * power;
}

inline float logistic(float x) { return 1.f / (1.f + exponential(-x)); }
inline float hyperbolic(float x) { return 2.f * logistic(2.f * x) - 1.f; }
inline float rectified(float x) { return x < 0.f ? 0.f : x; }

// Φ(x), the normal distribution function, by Abramowitz & Stegun's 7.1.26.
inline float normalShare(float x) {
  float t = 1.f / (1.f + 0.231641888f * std::fabs(x));
  float series = 0.254829592f + t * (-0.284496736f + t * (1.421413741f + t * (-1.453152027f + t * 1.061405429f)));
  float tail = 0.5f * t * series * exponential(-0.5f * x * x);
  return x < 0.f ? tail : 1.f - tail;
}

inline float dot(const float* a, const float* b, long n) {
  float total = 0;
#pragma omp simd reduction(+ : total)
  for (long i = 0; i < n; i++) total += a[i] * b[i];
  return total;
}

inline float sum(const float* a, long n) {
  float total = 0;
#pragma omp simd reduction(+ : total)
  for (long i = 0; i < n; i++) total += a[i];
  return total;
}

inline float largest(const float* a, long n) {
  float best = -INFINITY;
#pragma omp simd reduction(max : best)
  for (long i = 0; i < n; i++) best = a[i] > best ? a[i] : best;
  return best;
}

// Writes x − mean(x), and returns 1 / √(variance + ε).
inline float centre(const float* x, float* centred, long n, float epsilon) {
  float mean = sum(x, n) / n;
#pragma omp simd
  for (long i = 0; i < n; i++) centred[i] = x[i] - mean;
  return 1.f / std::sqrt(dot(centred, centred, n) / n + epsilon);
}
