// Products whose factors are rounded to 8 bits. The inner dimension is cut into blocks, so that a
// transformer's few huge activations spoil only their own. In a block, a row of inputs is
// x ≈ scale·q + offset and a column of weights w ≈ scale′·q′, with whole q and q′ in ±127, so that
//   Σ x·w ≈ scale·scale′·Σ q·q′ + offset·Σ w.
// A row is rounded by itself, so a sentence's result does not depend on its batch.
#pragma once
#include "bytes.h"
#include "pool.h"
#include "product.h"

constexpr long BLOCK = 128, BLOCK_QUADS = BLOCK / 4;
// Added to each q, which makes it unsigned, and taken back in the offset.
constexpr int BYTE_SHIFT = 128;

inline long blocksIn(long depth) { return (depth + BLOCK - 1) / BLOCK; }
inline long panelsIn(long columns) { return (columns + PANEL - 1) / PANEL; }

// One block of a panel of weights. A quad holds four neighbours along the inner dimension.
struct WeightBlock {
  int32_t quads[BLOCK_QUADS][PANEL];
  float scales[PANEL], sums[PANEL];
};

// One block of a row of inputs.
struct InputBlock {
  int32_t quads[BLOCK_QUADS];
  float scale, offset;
};

// Adding 1.5 × 2²³ rounds to a whole number, which lands in the low bits.
inline uint32_t wholeBits(float x) {
  float shifted = x + 12582912.f;
  uint32_t bits;
  std::memcpy(&bits, &shifted, 4);
  return bits;
}

// w has at most BLOCK rows and PANEL columns.
inline void roundWeights(View w, WeightBlock& block) {
  alignas(64) float panel[BLOCK * PANEL] = {};
  pack(w, panel);
  float inverses[PANEL];
  block = {};
  for (long k = 0; k < BLOCK; k++) {
    for (long j = 0; j < PANEL; j++) block.scales[j] = std::max(block.scales[j], std::fabs(panel[k * PANEL + j]) / 127);
  }
  // Rounding adds at most a half to each weight of a narrow sum. This costs a bit or two.
  for (long sum = 0; BYTE_FORM == ByteForm::Narrow && sum < BLOCK / (2 * RUN); sum++) {
    for (long j = 0; j < PANEL; j++) {
      float positive = 0, negative = 0;
      for (long i = 0; i < 2 * RUN; i++) {
        float weight = panel[(sum / 2 * 4 * RUN + sum % 2 * 2 + i / 2 * 4 + i % 2) * PANEL + j];
        positive += std::max(weight, 0.f), negative -= std::min(weight, 0.f);
      }
      block.scales[j] = std::max(block.scales[j], std::max(positive, negative) / (128 - RUN));
    }
  }
  for (long j = 0; j < PANEL; j++) inverses[j] = block.scales[j] > 1e-30f ? 1 / block.scales[j] : 0;
  int32_t totals[PANEL] = {};
  for (long k = 0; k < BLOCK; k++) {
    for (long j = 0; j < PANEL; j++) {
      uint32_t byte = wholeBits(panel[k * PANEL + j] * inverses[j]) & 255;
      block.quads[k / 4][j] |= byte << k % 4 * 8;
      totals[j] += int8_t(byte);
    }
  }
  // The sums are of the rounded weights, since an offset may be far larger than its inputs.
  for (long j = 0; j < PANEL; j++) block.sums[j] = block.scales[j] * totals[j];
}

// Writes the blocks of each panel in turn.
inline void roundMatrix(View w, WeightBlock* rounded) {
  long blocks = blocksIn(w.rows);
  pool.run(panelsIn(w.columns), [&](int p) {
    View strip = w.strip(p * PANEL, std::min<long>(PANEL, w.columns - p * PANEL));
    for (long b = 0; b < blocks; b++) {
      roundWeights(strip.band(b * BLOCK, std::min(BLOCK, w.rows - b * BLOCK)), rounded[p * blocks + b]);
    }
  });
}

// x has BLOCK numbers.
inline void roundInputs(const float* x, InputBlock& block) {
  const Vector* vectors = (const Vector*)x;
  Vector lows = vectors[0], highs = lows, poisons = lows * 0;  // NaN if any input is not finite, which bytes could not show.
#pragma GCC unroll 32
  for (int v = 1; v < BLOCK / LANES; v++) {
    lows = vectors[v] < lows ? vectors[v] : lows;
    highs = vectors[v] > highs ? vectors[v] : highs;
    poisons += vectors[v] * 0;
  }
  float low = across(lows, [](Vector a, Vector b) { return a < b ? a : b; });
  float high = across(highs, [](Vector a, Vector b) { return a > b ? a : b; });
  float poison = across(poisons, std::plus());
  float middle = (low + high) / 2, scale = std::max(high - middle, middle - low) / 127;
  float inverse = scale > 1e-30f ? 1 / scale : 0;
  uint8_t* bytes = (uint8_t*)block.quads;
#pragma omp simd
  for (long k = 0; k < BLOCK; k++) bytes[k] = wholeBits((x[k] - middle) * inverse) + BYTE_SHIFT;
  block.scale = scale;
  block.offset = middle - BYTE_SHIFT * scale + poison;
}

inline void roundRow(const float* x, long depth, InputBlock* row, long height) {
  long whole = depth / BLOCK;
  for (long b = 0; b < whole; b++) roundInputs(x + b * BLOCK, row[b * height]);
  if (whole * BLOCK == depth) return;
  // The weights past the end are zero.
  float last[BLOCK] = {};
  std::copy(x + whole * BLOCK, x + depth, last);
  roundInputs(last, row[whole * height]);
}

// c = x·panel + bias, for R rows. x has each block's `height` rows in turn, and the bias PANEL numbers.
template <int R>
void byteTile(const InputBlock* x, long height, const WeightBlock* panel, long blocks, const float* bias, float* c, long step, long columns) {
  alignas(64) float totals[R][PANEL];
  for (int r = 0; r < R; r++) std::memcpy(totals[r], bias, sizeof totals[r]);
  for (long b = 0; b < blocks; b++) {
    const WeightBlock& w = panel[b];
    Quads sums[R][TILE_VECTORS] = {};
    for (long k = 0; k < BLOCK_QUADS; k += RUN) {
      Quads weights[TILE_VECTORS][RUN];
#pragma GCC unroll 16
      for (int i = 0; i < TILE_VECTORS * RUN; i++) weights[i / RUN][i % RUN] = ((const Quads*)w.quads[k + i % RUN])[i / RUN];
#pragma GCC unroll 6
      for (int r = 0; r < R; r++) {
#pragma GCC unroll 4
        for (int v = 0; v < TILE_VECTORS; v++) sums[r][v] = addProducts(sums[r][v], x[b * height + r].quads + k, weights[v]);
      }
    }
#pragma GCC unroll 6
    for (int r = 0; r < R; r++) {
      const InputBlock& in = x[b * height + r];
#pragma GCC unroll 4
      for (int v = 0; v < TILE_VECTORS; v++) {
        Vector& total = ((Vector*)totals[r])[v];
        total += in.offset * ((const Vector*)w.sums)[v];
        total += in.scale * ((const Vector*)w.scales)[v] * __builtin_convertvector(sums[r][v], Vector);
      }
    }
  }
  for (int r = 0; r < R; r++) {
    if (columns == PANEL) std::memcpy(c + r * step, totals[r], sizeof totals[r]);
    else std::copy_n(totals[r], columns, c + r * step);
  }
}

// Without VNNI a tile needs spare registers.
constexpr int BYTE_TILE_ROWS = BYTE_FORM == ByteForm::Vnni ? TILE_ROWS : 4;

template <int R = BYTE_TILE_ROWS>
void byteTiles(const InputBlock* x, long height, long rows, const WeightBlock* panel, long blocks, const float* bias, float* c, long step, long columns) {
  long i = 0;
  for (; i + R <= rows; i += R) byteTile<R>(x + i, height, panel, blocks, bias, c + i * step, step, columns);
  if constexpr (R > 1) {
    if (i < rows) byteTiles<R - 1>(x + i, height, rows - i, panel, blocks, bias, c + i * step, step, columns);
  }
}

// c = x·w + bias, where x's rows lie in order, w is from `roundMatrix`, and the bias may be null.
inline void multiplyBytes(View x, const WeightBlock* w, long columns, float* c, const float* bias) {
  long blocks = blocksIn(x.columns), panels = panelsIn(columns);
  if (x.rows == 0) return;
  std::unique_ptr<InputBlock[]> inputs(new InputBlock[x.rows * blocks]);
  inBlocks(x.rows, rowsPerTask(x.columns), [&](long from, long to) {
    for (long i = from; i < to; i++) roundRow(x.data + i * x.rowStep, x.columns, &inputs[i], x.rows);
  });
  // A task is a band of rows, small enough to stay in cache, against a group of panels.
  long height = std::max(4L, 400 / std::max(1L, blocks)) * 6, bands = (x.rows + height - 1) / height;
  height = ((x.rows + bands - 1) / bands + 11) / 12 * 12;
  bands = (x.rows + height - 1) / height;
  long groups = std::min(panels, (4 * pool.size + bands - 1) / bands);
  pool.run(bands * groups, [&](int task) {
    long top = task / groups * height, rows = std::min(height, x.rows - top), group = task % groups;
    for (long p = group * panels / groups; p < (group + 1) * panels / groups; p++) {
      long left = p * PANEL, width = std::min<long>(PANEL, columns - left);
      float start[PANEL] = {};
      if (bias) std::copy_n(bias + left, width, start);
      byteTiles(&inputs[top], x.rows, rows, w + p * blocks, blocks, start, c + top * columns + left, columns, width);
    }
  });
}

// As `Packed`, in 8 bits.
class PackedBytes {
 public:
  explicit PackedBytes(View b) : width(b.columns), blocks(new WeightBlock[panelsIn(width) * blocksIn(b.rows)]) {
    roundMatrix(b, blocks.get());
  }
  void multiply(View a, float* c) const { multiplyBytes(a, blocks.get(), width, c, nullptr); }

 private:
  long width;
  std::unique_ptr<WeightBlock[]> blocks;
};
