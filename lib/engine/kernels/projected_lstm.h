// The recurrence of ELMo's LSTM, in one direction. Mirrors ../projected_lstm.ts.
#pragma once
#include "sequences.h"

// The inputs that both passes start with: lengths, U: [width, 4 × cells], P: [cells, width], and
// the three numbers (whether backward, the cells' clip, the projection's clip).
struct Projected : Sequences {
  explicit Projected(Call& call)
      : Sequences(call), P(call.matrix(2)), U(call.matrix(1, P.columns, 4 * P.rows)) {
    const float* settings = call.values(3, 3);
    backward = settings[0] != 0, cellClip = settings[1], clip = settings[2];
  }
  View P, U;
  bool backward;
  float cellClip, clip;
};

inline float clipped(float x, float bound) { return x < -bound ? -bound : x > bound ? bound : x; }

// (lengths, U, P, settings, the inputs' share of the gates) → h: [rows, width];
//   c: [rows, cells] and gates: [rows, 4 × cells], only if they are kept for the gradient
template <bool keep>
void projectedLstm(Call& call) {
  Projected r(call);
  long C = r.P.rows, W = r.P.columns;
  const float *given = call.values(4, r.rows * 4 * C), cellClip = r.cellClip;
  float* hAll = call.output({r.rows, W});
  float* cAll = keep ? call.output({r.rows, C}) : nullptr;
  float* gatesAll = keep ? call.output({r.rows, 4 * C}) : nullptr;
  Packed U(r.U), P(r.P);
  r.eachGroup(1, [&](long, const std::vector<int>& members) {
    long running = members.size();
    std::vector<float> hs(running * W), cs(running * C), outputs(running * C), sums(running * 4 * C);
    for (long t = 0; t < r.lengths[members[0]]; t++) {
      while (r.lengths[members[running - 1]] <= t) running--;
      if (t > 0) U.multiply({hs.data(), running, W, W}, sums.data());
      for (long m = 0; m < running; m++) {
        long at = r.row(members[m], t, r.backward);
        const float *x = given + at * 4 * C, *g = &sums[m * 4 * C];
        float *c = &cs[m * C], *out = &outputs[m * C];
#pragma omp simd
        for (long j = 0; j < C; j++) {
          float input = logistic(g[j] + x[j]), candidate = hyperbolic(g[C + j] + x[C + j]);
          float forget = logistic(g[2 * C + j] + x[2 * C + j] + 1);
          float output = logistic(g[3 * C + j] + x[3 * C + j]);
          c[j] = clipped(forget * c[j] + input * candidate, cellClip);
          out[j] = output * hyperbolic(c[j]);
          if constexpr (keep) {
            float* gates = gatesAll + at * 4 * C + j;
            gates[0] = input, gates[C] = candidate, gates[2 * C] = forget, gates[3 * C] = output;
            cAll[at * C + j] = c[j];
          }
        }
      }
      P.multiply({outputs.data(), running, C, C}, hs.data());
      for (long m = 0; m < running; m++) {
        float *h = &hs[m * W], *kept = hAll + r.row(members[m], t, r.backward) * W;
        for (long j = 0; j < W; j++) kept[j] = h[j] = clipped(h[j], r.clip);
      }
    }
  });
}

// (lengths, U, P, settings, h, c, gates, dh) → the gradients of U, P and the gates' sums
inline void projectedLstmGradient(Call& call) {
  Projected r(call);
  long C = r.P.rows, W = r.P.columns;
  const float *hAll = call.values(4, r.rows * W), *cAll = call.values(5, r.rows * C);
  const float *gatesAll = call.values(6, r.rows * 4 * C), *dhAll = call.values(7, r.rows * W);
  float *dU = call.output(call.shape(1)), *dP = call.output(call.shape(2));
  float *dAll = call.output({r.rows, 4 * C}), cellClip = r.cellClip;
  Buffer hBefore(r.rows * W), dProjected(r.rows * W), outputs(r.rows * C);
  std::vector<float> zeros(std::max(C, W));
  Packed backU(r.U.transposed()), backP(r.P.transposed());
  r.eachGroup(1, [&](long, const std::vector<int>& members) {
    long count = members.size(), running = 0;
    std::vector<float> dhs(count * W), dcs(count * C), dOutputs(count * C), dSums(count * 4 * C);
    for (long t = r.lengths[members[0]] - 1; t >= 0; t--) {
      if (running > 0) backU.multiply({dSums.data(), running, 4 * C, 4 * C}, dhs.data());
      while (running < count && r.lengths[members[running]] > t) running++;
      for (long m = 0; m < running; m++) {
        long at = r.row(members[m], t, r.backward) * W;
        for (long j = 0; j < W; j++) {
          float dh = std::fabs(hAll[at + j]) < r.clip ? dhAll[at + j] + dhs[m * W + j] : 0.f;
          dProjected[at + j] = dhs[m * W + j] = dh;
        }
      }
      backP.multiply({dhs.data(), running, W, W}, dOutputs.data());
      for (long m = 0; m < running; m++) {
        long at = r.row(members[m], t, r.backward), before = r.row(members[m], t - 1, r.backward);
        const float *g = gatesAll + at * 4 * C, *c = cAll + at * C, *dOut = &dOutputs[m * C];
        const float* cBefore = t ? cAll + before * C : zeros.data();
        float *d = &dSums[m * 4 * C], *dcLater = &dcs[m * C], *out = outputs + at * C;
#pragma omp simd
        for (long j = 0; j < C; j++) {
          float input = g[j], candidate = g[C + j], forget = g[2 * C + j], output = g[3 * C + j];
          float squashed = hyperbolic(c[j]);
          float dc = dcLater[j] + dOut[j] * output * (1 - squashed * squashed);
          dc = std::fabs(c[j]) < cellClip ? dc : 0.f;
          d[j] = dc * candidate * input * (1 - input);
          d[C + j] = dc * input * (1 - candidate * candidate);
          d[2 * C + j] = dc * cBefore[j] * forget * (1 - forget);
          d[3 * C + j] = dOut[j] * squashed * output * (1 - output);
          dcLater[j] = dc * forget, out[j] = output * squashed;
        }
        std::copy_n(d, 4 * C, dAll + at * 4 * C);
        std::copy_n(t ? hAll + before * W : zeros.data(), W, hBefore + at * W);
      }
    }
  });
  multiply(View{hBefore, r.rows, W, W}.transposed(), {dAll, r.rows, 4 * C, 4 * C}, dU, 4 * C);
  multiply(View{outputs, r.rows, C, C}.transposed(), {dProjected, r.rows, W, W}, dP, W);
}
