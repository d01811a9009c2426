// A thread pool for jobs of tens of microseconds. TensorFlow's own parks the caller and wakes
// workers for each op, which costs more than such a job. Here the caller works too, and workers
// spin briefly between jobs. Tasks are claimed one by one, so a busy machine slows it gracefully.
#pragma once
#include <algorithm>
#include <atomic>
#include <cfenv>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

class Pool {
 public:
  void start(int threads) {
    for (; size < threads; size++) std::thread([this] { serve(); }).detach();
  }

  // Runs task(0) … task(count - 1). No result may depend on which thread runs which.
  void run(int count, const std::function<void(int)>& task) {
    if (count <= 1 || size == 1 || inside) {
      for (int i = 0; i < count; i++) task(i);
      return;
    }
    job = &task;
    std::fegetenv(&rounding);
    unfinished = count;
    unclaimed = count;
    if (sleepers > 0) {
      std::lock_guard lock(mutex);
      wake.notify_all();
    }
    work();
    while (unfinished > 0) std::this_thread::yield();
  }

  int size = 1;

 private:
  void work() {
    inside = true;
    for (int left = unclaimed; left > 0;) {
      if (!unclaimed.compare_exchange_weak(left, left - 1)) continue;
      std::fesetenv(&rounding);  // TensorFlow flushes denormals on the caller's thread.
      (*job)(left - 1);
      unfinished--;
      left = unclaimed;
    }
    inside = false;
  }

  void serve() {
    using Clock = std::chrono::steady_clock;
    for (;;) {
      for (auto until = Clock::now() + std::chrono::milliseconds(2); unclaimed == 0;) {
        if (Clock::now() < until) {
          std::this_thread::yield();
          continue;
        }
        std::unique_lock lock(mutex);
        sleepers++;
        wake.wait(lock, [this] { return unclaimed > 0; });
        sleepers--;
        until = Clock::now() + std::chrono::milliseconds(2);
      }
      work();
    }
  }

  const std::function<void(int)>* job = nullptr;
  std::fenv_t rounding;
  std::atomic<int> unclaimed{0}, unfinished{0}, sleepers{0};
  std::mutex mutex;
  std::condition_variable wake;
  static inline thread_local bool inside = false;
};

// Never destroyed: its threads outlive the process's static objects.
inline Pool& pool = *new Pool;

// Runs body(from, to) over 0 … count, in blocks of `block`.
template <typename Body>
void inBlocks(long count, long block, Body body) {
  pool.run((count + block - 1) / block,
           [&](int i) { body(i * block, std::min(count, (i + 1) * block)); });
}

// Rows of this width that make a task worth handing over.
inline long rowsPerTask(long width) { return std::max(1L, 16384 / std::max(1L, width)); }
