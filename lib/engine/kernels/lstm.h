// The recurrence of a BiLSTM over sequences laid end to end, with no padding. Mirrors ../lstm.ts.
// A row of gates is the forward direction's input, forget, candidate and output, then the backward's.
#pragma once
#include "eight_bits.h"
#include "sequences.h"

// The inputs that both passes start with: lengths, and the recurrent weights [2 × hidden, 4 × hidden].
struct Recurrence : Sequences {
  explicit Recurrence(Call& call) : Sequences(call), U(call.matrix(1)), hidden(U.rows / 2) {
    require(U.rows % 2 == 0 && U.columns == 4 * hidden, "the recurrent weights have the wrong shape");
  }

  View weights(long direction) const { return U.band(direction * hidden, hidden); }

  // Where step t of a sequence lies in a matrix seen as [rows × 2 directions, width].
  long place(int s, long t, long direction) const { return 2 * row(s, t, direction) + direction; }

  View U;
  long hidden;
};

// (lengths, U, the inputs' share of the gates, the row of that share for each position)
//   → h, c: [rows, 2 × hidden]; gates: [rows, 8 × hidden], only if they are kept for the gradient
template <bool keep, class Weights = Packed>
void biLstm(Call& call) {
  Recurrence r(call);
  long H = r.hidden;
  View given = call.matrix(2, -1, 8 * H);
  const int* source = call.indices(3, r.rows, given.rows);
  float* hAll = call.output({r.rows, 2 * H});
  float* cAll = keep ? call.output({r.rows, 2 * H}) : nullptr;
  float* gatesAll = keep ? call.output({r.rows, 8 * H}) : nullptr;
  Weights U[2] = {Weights(r.weights(0)), Weights(r.weights(1))};
  r.eachGroup(2, [&](long direction, const std::vector<int>& members) {
    long running = members.size();
    Buffer hs(running * H), cs(running * H), sums(running * 4 * H);
    std::fill_n((float*)cs, running * H, 0.f);
    std::fill_n((float*)sums, running * 4 * H, 0.f);
    for (long t = 0; t < r.lengths[members[0]]; t++) {
      while (r.lengths[members[running - 1]] <= t) running--;
      if (t > 0) U[direction].multiply({hs, running, H, H}, sums);
      for (long m = 0; m < running; m++) {
        long at = r.place(members[m], t, direction);
        const float* x = given.data + (2 * source[at / 2] + direction) * 4 * H;
        float *g = sums + m * 4 * H, *h = hs + m * H, *c = cs + m * H;
#pragma omp simd
        for (long j = 0; j < H; j++) {
          float input = logistic(g[j] + x[j]), forget = logistic(g[H + j] + x[H + j]);
          float candidate = hyperbolic(g[2 * H + j] + x[2 * H + j]);
          float output = logistic(g[3 * H + j] + x[3 * H + j]);
          c[j] = forget * c[j] + input * candidate;
          hAll[at * H + j] = h[j] = output * hyperbolic(c[j]);
          if constexpr (keep) {
            float* gates = gatesAll + at * 4 * H + j;
            gates[0] = input, gates[H] = forget, gates[2 * H] = candidate, gates[3 * H] = output;
            cAll[at * H + j] = c[j];
          }
        }
      }
    }
  });
}

// (lengths, U, h, c, gates, dh) → the gradients of U, and of the gates' sums at each position
inline void biLstmGradient(Call& call) {
  Recurrence r(call);
  long H = r.hidden, size = r.rows * 2 * H;
  const float *hAll = call.values(2, size), *cAll = call.values(3, size);
  const float *gatesAll = call.values(4, 4 * size), *dhAll = call.values(5, size);
  float *dU = call.output(call.shape(1)), *dAll = call.output({r.rows, 8 * H});
  Buffer hBefore(size);
  std::vector<float> zeros(H);
  r.eachGroup(2, [&](long direction, const std::vector<int>& members) {
    Packed back(r.weights(direction).transposed());
    long count = members.size(), running = 0;
    std::vector<float> dhs(count * H), dcs(count * H);
    Buffer dSums(count * 4 * H);
    for (long t = r.lengths[members[0]] - 1; t >= 0; t--) {
      if (running > 0) back.multiply({dSums, running, 4 * H, 4 * H}, dhs.data());
      while (running < count && r.lengths[members[running]] > t) running++;
      for (long m = 0; m < running; m++) {
        long at = r.place(members[m], t, direction), before = r.place(members[m], t - 1, direction);
        const float *g = gatesAll + at * 4 * H, *cBefore = t ? cAll + before * H : zeros.data();
        float *d = dSums + m * 4 * H, *dhLater = &dhs[m * H], *dcLater = &dcs[m * H];
#pragma omp simd
        for (long j = 0; j < H; j++) {
          float input = g[j], forget = g[H + j], candidate = g[2 * H + j], output = g[3 * H + j];
          float dh = dhAll[at * H + j] + dhLater[j], squashed = hyperbolic(cAll[at * H + j]);
          float dc = dcLater[j] + dh * output * (1 - squashed * squashed);
          d[j] = dc * candidate * input * (1 - input);
          d[H + j] = dc * cBefore[j] * forget * (1 - forget);
          d[2 * H + j] = dc * input * (1 - candidate * candidate);
          d[3 * H + j] = dh * squashed * output * (1 - output);
          dcLater[j] = dc * forget;
        }
        std::copy_n(d, 4 * H, dAll + at * 4 * H);
        std::copy_n(t ? hAll + before * H : zeros.data(), H, hBefore + at * H);
      }
    }
  });
  for (long direction = 0; direction < 2; direction++) {
    View h{hBefore + direction * H, r.rows, H, 2 * H}, d{dAll + direction * 4 * H, r.rows, 4 * H, 8 * H};
    multiply(h.transposed(), d, dU + direction * H * 4 * H, 4 * H);
  }
}
