// Sequences laid end to end, with no padding, as a recurrence walks them.
#pragma once
#include <numeric>

#include "op.h"

struct Sequences {
  // The op's first input is the lengths.
  explicit Sequences(Call& call) : order(call.size(0)) {
    lengths = call.indices(0, order.size(), INT32_MAX);
    for (size_t s = 0; s < order.size(); s++) starts.push_back(rows), rows += lengths[s];
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return lengths[a] > lengths[b]; });
  }

  long row(int s, long t, bool backward) const { return starts[s] + (backward ? lengths[s] - 1 - t : t); }

  // Calls body(direction, sequences) for groups that run alone, longest sequence first, so that
  // those still running at any step are a prefix.
  template <typename Body>
  void eachGroup(int directions, Body body) const {
    long count = order.size(), threads = (pool.size + directions - 1) / directions;
    long groups = std::max((count + 95) / 96, std::min(threads, (count + 5) / 6));
    pool.run(directions * groups, [&](int task) {
      std::vector<int> members;
      for (long i = task / directions; i < count; i += groups) members.push_back(order[i]);
      body(task % directions, members);
    });
  }

  long rows = 0;
  const int* lengths;
  std::vector<int> order;
  std::vector<long> starts;
};
