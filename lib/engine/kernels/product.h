// Matrix products. The right side is copied into panels a few vectors wide, and a tile of the
// result stays in registers while a panel streams past. Each element is summed in one order,
// whatever the threads or the other rows, so a sentence's result does not depend on its batch.
#pragma once
#include "pool.h"
#include "vector.h"

// A matrix in someone else's memory.
struct View {
  const float* data;
  long rows, columns, rowStep, columnStep = 1;

  View transposed() const { return {data, columns, rows, columnStep, rowStep}; }
  View band(long from, long count) const {
    return {data + from * rowStep, count, columns, rowStep, columnStep};
  }
  View strip(long from, long count) const {
    return {data + from * columnStep, rows, count, rowStep, columnStep};
  }
};

constexpr int TILE_ROWS = 6, TILE_VECTORS = REGISTERS / 8, PANEL = TILE_VECTORS * LANES;
// The part of the inner dimension taken at once, so that a panel stays in the fastest caches.
constexpr long DEPTH = 256;

// Copies b, at most PANEL columns wide, into rows of PANEL floats.
inline void pack(View b, float* panel) {
  if (b.columns < PANEL) std::fill_n(panel, b.rows * PANEL, 0.f);
  if (b.columnStep == 1) {
    for (long k = 0; k < b.rows; k++) {
      const float* row = b.data + k * b.rowStep;
      if (b.columns == PANEL) std::memcpy(panel + k * PANEL, row, PANEL * sizeof(float));
      else std::copy_n(row, b.columns, panel + k * PANEL);
    }
    return;
  }
  long depth = b.rowStep == 1 ? b.rows / LANES * LANES : 0, width = b.columns / LANES * LANES;
  for (long j = 0; j < width; j += LANES) {
    for (long k = 0; k < depth; k += LANES) {
      Vector square[LANES];
      for (int i = 0; i < LANES; i++) square[i] = *(const Vector*)(b.data + (j + i) * b.columnStep + k);
      transpose(square);
      for (int i = 0; i < LANES; i++) *(Vector*)(panel + (k + i) * PANEL + j) = square[i];
    }
  }
  for (long j = 0; j < b.columns; j++) {
    for (long k = j < width ? depth : 0; k < b.rows; k++) {
      panel[k * PANEL + j] = b.data[j * b.columnStep + k * b.rowStep];
    }
  }
}

// The arithmetic of a product: how many numbers an element of a packed panel holds, and its sums.
struct Single {
  static constexpr long HELD = 1;
  static void pack(View b, float* panel) { ::pack(b, panel); }
  static Vector add(Vector sum, const float* a, Vector b) { return sum + *a * b; }
};

// c = a·panel for R rows and V vectors of columns, added to c if `adding`.
template <class Numbers, int R, int V>
void tile(View a, const float* panel, float* c, long step, long columns, bool adding) {
  Vector sums[R][V] = {};
#ifndef __AVX512F__
#pragma GCC unroll 4
#endif
  for (long k = 0; k < a.columns; k++) {
    const Vector* b = (const Vector*)(panel + k * PANEL);
#pragma GCC unroll 6
    for (int r = 0; r < R; r++) {
      const float* factor = a.data + r * a.rowStep + k * a.columnStep;
#pragma GCC unroll 4
      for (int v = 0; v < V; v++) sums[r][v] = Numbers::add(sums[r][v], factor, b[v]);
    }
  }
#pragma GCC unroll 6
  for (int r = 0; r < R; r++) {
#pragma GCC unroll 4
    for (int v = 0; v < V; v++) {
      float* out = c + r * step + v * LANES;
      Vector value = sums[r][v];
      if (v < V - 1 || columns == V * LANES) {
        *(Vector*)out = adding ? *(Vector*)out + value : value;
      } else {
        float last[LANES];
        *(Vector*)last = value;
        for (long j = 0; j < columns - v * LANES; j++) out[j] = adding ? out[j] + last[j] : last[j];
      }
    }
  }
}

// c (+)= a·panel, choosing the tile that fits the columns and the last few rows.
template <class Numbers = Single, int R = TILE_ROWS, int V = TILE_VECTORS>
void tiles(View a, const float* panel, float* c, long step, long columns, bool adding) {
  if constexpr (V > 1 && R == TILE_ROWS) {
    if (columns <= (V - 1) * LANES) return tiles<Numbers, R, V - 1>(a, panel, c, step, columns, adding);
  }
  long i = 0;
  for (; i + R <= a.rows; i += R) {
    tile<Numbers, R, V>(a.band(i, R), panel, c + i * step, step, columns, adding);
  }
  if constexpr (R > 1) {
    if (i < a.rows) tiles<Numbers, R - 1, V>(a.band(i, a.rows - i), panel, c + i * step, step, columns, adding);
  }
}

// A tile of AVX2 does so little arithmetic for each line of cache that it would wait for memory.
constexpr bool NARROW = LANES == 8;

// Copies the whole tiles of a transposed matrix, so that each is read in order.
inline void packTiles(View a, float* packed) {
  for (long k = 0; k < a.columns; k++) {
    for (long i = 0; i + TILE_ROWS <= a.rows; i += TILE_ROWS) {
      std::memcpy(packed + i * a.columns + k * TILE_ROWS, a.data + k * a.columnStep + i, TILE_ROWS * sizeof(float));
    }
  }
}

// Asks for lines `from` … `to` of the cache that a narrow panel will be packed from.
inline void fetchPanel(View b, long from, long to) {
  for (long line = from; line < to; line++) {
    long row = b.columnStep == 1 ? line : line / PANEL * PANEL;
    long column = b.columnStep == 1 ? PANEL - 1 : line % PANEL;
    __builtin_prefetch(b.data + row * b.rowStep + column * b.columnStep, 0, 2);
  }
}

// `tiles` for a full panel. It reads `packed` in place of a, if given. Narrow tiles meanwhile
// fetch c and the panel that comes `next`.
inline void fullTiles(View a, const float* packed, const float* panel, View next, float* c, long step, bool adding) {
  long i = 0, line = 0, share = a.columns * TILE_ROWS / a.rows + 1;
  for (; i + TILE_ROWS <= a.rows; i += TILE_ROWS, line += share) {
    if constexpr (NARROW) {
      for (long r = i; r < i + TILE_ROWS; r++) __builtin_prefetch(c + r * step), __builtin_prefetch(c + r * step + PANEL - 1);
      fetchPanel(next, line, std::min(line + share, a.columns));
    }
    float* out = c + i * step;
    if (packed) tile<Single, TILE_ROWS, TILE_VECTORS>({packed + i * a.columns, TILE_ROWS, a.columns, 1, TILE_ROWS}, panel, out, step, PANEL, adding);
    else tile<Single, TILE_ROWS, TILE_VECTORS>(a.band(i, TILE_ROWS), panel, out, step, PANEL, adding);
  }
  tiles(a.band(i, a.rows - i), panel, c + i * step, step, PANEL, adding);
}

// A right side packed once, for many small products on one thread.
class Packed {
 public:
  explicit Packed(View b) : depth(b.rows), width(b.columns), panels(depth * (width + PANEL)) {
    for (long j = 0; j < width; j += PANEL) pack(b.strip(j, span(j)), panels + j * depth);
  }

  // c (+)= a·b, with c's rows end to end.
  void multiply(View a, float* c, bool adding = false) const {
    for (long j = 0; j < width; j += PANEL) {
      tiles(a, panels + j * depth, c + j, width, span(j), adding);
    }
  }

 private:
  long span(long from) const { return std::min<long>(PANEL, width - from); }
  long depth, width;
  Buffer panels;
};

// c = a·b + bias, where c's rows are `step` apart and the bias, one for each column, may be null.
// a is already in the form that `Numbers` adds.
template <class Numbers = Single>
void multiply(View a, View b, float* c, long step, const float* bias = nullptr) {
  long panels = (b.columns + PANEL - 1) / PANEL;
  if (a.rows == 0 || panels == 0) return;
  // A task is a band of rows, small enough to stay in cache, against a group of panels.
  long work = a.rows * a.columns * b.columns, wanted = work < 200000 || (NARROW && pool.size == 1) ? 1 : 4 * pool.size;
  long bands = std::max((a.rows + 383) / 384, std::min((wanted + panels - 1) / panels, a.rows / 48));
  long height = ((a.rows + bands - 1) / bands + TILE_ROWS - 1) / TILE_ROWS * TILE_ROWS;
  bands = (a.rows + height - 1) / height;
  long groups = std::min(panels, (wanted + bands - 1) / bands);
  pool.run(bands * groups, [&](int task) {
    alignas(64) float panel[DEPTH * PANEL];
    long top = task / groups * height, rows = std::min(height, a.rows - top), group = task % groups;
    long left = group * panels / groups * PANEL;
    long right = std::min(b.columns, (group + 1) * panels / groups * PANEL);
    for (long i = top; bias && i < top + rows; i++) std::copy(bias + left, bias + right, c + i * step + left);
    bool packing = Numbers::HELD == 1 && a.rowStep == 1 && right - left > PANEL;
    Buffer packed(packing ? rows * DEPTH : 0);
    for (long k = 0; k == 0 || k < a.columns; k += DEPTH) {
      long depth = std::min(DEPTH, a.columns - k);
      View part = a.band(top, rows).strip(k, depth);
      if (packing) packTiles(part, packed);
      for (long j = left; j < right; j += PANEL) {
        long columns = std::min<long>(PANEL, right - j);
        long from = k * Numbers::HELD, count = std::min(depth * Numbers::HELD, b.rows - from);
        Numbers::pack(b.band(from, count).strip(j, columns), panel);
        float* out = c + top * step + j;
        if ((NARROW || packing) && columns == PANEL) {
          View next = b.band(from, count).strip(j + PANEL, PANEL);
          fullTiles(part, packing ? (float*)packed : nullptr, panel, next, out, step, k > 0 || bias);
        } else {
          tiles<Numbers>(part, panel, out, step, columns, k > 0 || bias);
        }
      }
    }
  });
}
