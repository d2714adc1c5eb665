#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace bayeskern {

// Threads that help the one that owns the pool. They start with the first job and are joined when
// the pool goes, so none outlives a call and a later fork is safe.
class ThreadPool {
 public:
  using Task = std::function<void(std::ptrdiff_t)>;

  // The owner calls `while_waiting`, which must not throw, when only its helpers have work left.
  ThreadPool(int threads, std::function<void()> while_waiting)
      : threads_(threads), while_waiting_(std::move(while_waiting)) {}
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  // Runs task(0), ..., task(count - 1), in any order. The first exception cancels the tasks not
  // yet begun and is rethrown once the others have ended. A call from within a task runs serially.
  void run(std::ptrdiff_t count, const Task& task);

 private:
  struct Job;

  void help();
  void await_change(std::uint64_t seen);
  void announce();

  int threads_;
  std::function<void()> while_waiting_;
  std::vector<std::thread> helpers_;
  std::atomic<Job*> job_{nullptr};
  std::atomic<std::uint64_t> generation_{0};
  std::atomic<int> helpers_in_job_{0};
  std::atomic<bool> running_{false};
  std::atomic<bool> closing_{false};
  std::mutex mutex_;
  std::condition_variable changed_;
};

}  // namespace bayeskern
