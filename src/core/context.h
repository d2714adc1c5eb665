#pragma once

#include <atomic>
#include <chrono>
#include <exception>
#include <functional>
#include <thread>
#include <utility>

#include "core/thread_pool.h"
#include "core/types.h"

namespace bayeskern {

namespace simd {
struct Primitives;
}

// What one call from the host may use: threads, vector instructions, and a way to be stopped.
class Context {
 public:
  // `poll` stops the work by throwing. It is only called on the thread that builds the context.
  Context(int threads, const simd::Primitives& primitives, std::function<void()> poll)
      : primitives_(primitives), poll_(std::move(poll)), pool_(threads, [this] { poll_host(); }) {}

  const simd::Primitives& simd() const { return primitives_; }

  // Throws, on any thread, what `poll` threw. Cheap enough for inner loops.
  void check_interrupt() {
    if (std::this_thread::get_id() == owner_) poll_host();
    if (interrupted_) std::rethrow_exception(interruption_);
  }

  // Calls body(start, size) for consecutive blocks that cover [0, count). The blocks do not depend
  // on the number of threads, so neither does any result that each block writes for itself.
  template <typename Body>
  void parallel_for(Index count, Index block_size, const Body& body) {
    try {
      pool_.run((count + block_size - 1) / block_size, [&](Index block) {
        check_interrupt();
        const Index start = block * block_size;
        body(start, std::min(block_size, count - start));
      });
    } catch (...) {
      // The host asks to stop only once, so that must not be lost behind another thread's failure.
      if (!interrupted_) throw;
    }
    if (interrupted_) std::rethrow_exception(interruption_);
  }

  // Adds up body(start, size) over the same blocks, always in the same order.
  template <typename Value, typename Body>
  Value parallel_sum(Index count, Index block_size, Value total, const Body& body) {
    std::vector<Value> terms((count + block_size - 1) / block_size);
    parallel_for(count, block_size,
                 [&](Index start, Index size) { terms[start / block_size] = body(start, size); });
    for (const Value& term : terms) total += term;
    return total;
  }

 private:
  using Clock = std::chrono::steady_clock;
  // Too short for a person to notice, and long enough for the polls to cost nothing.
  static constexpr std::chrono::milliseconds kPollInterval{50};

  void poll_host() noexcept {
    if (interrupted_ || Clock::now() < next_poll_) return;
    try {
      poll_();
    } catch (...) {
      interruption_ = std::current_exception();
      interrupted_ = true;
    }
    next_poll_ = Clock::now() + kPollInterval;
  }

  const simd::Primitives& primitives_;
  std::function<void()> poll_;
  std::exception_ptr interruption_;
  std::atomic<bool> interrupted_{false};
  std::thread::id owner_ = std::this_thread::get_id();
  Clock::time_point next_poll_ = Clock::now();
  ThreadPool pool_;
};

}  // namespace bayeskern
