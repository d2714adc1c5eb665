#include "core/thread_pool.h"

#include <chrono>
#include <exception>
#include <system_error>

namespace bayeskern {

struct ThreadPool::Job {
  const Task& task;
  std::ptrdiff_t count;
  std::atomic<std::ptrdiff_t> next{0};
  std::atomic<bool> failed{false};
  std::exception_ptr failure{};

  void drain() {
    try {
      for (std::ptrdiff_t index = next++; index < count && !failed; index = next++) task(index);
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  }
};

ThreadPool::~ThreadPool() {
  closing_ = true;
  announce();
  for (std::thread& helper : helpers_) helper.join();
}

void ThreadPool::run(std::ptrdiff_t count, const Task& task) {
  if (threads_ == 1 || count <= 1 || running_) {
    for (std::ptrdiff_t index = 0; index < count; ++index) task(index);
    return;
  }
  try {
    while (static_cast<int>(helpers_.size()) + 1 < threads_) {
      helpers_.emplace_back([this] { help(); });
    }
  } catch (const std::system_error&) {
    threads_ = static_cast<int>(helpers_.size()) + 1;  // The system has no more threads to give.
  }

  Job job{task, count};
  running_ = true;
  job_ = &job;
  announce();
  job.drain();
  job_ = nullptr;
  while (helpers_in_job_ > 0) {
    while_waiting_();
    std::this_thread::yield();
  }
  running_ = false;
  if (job.failure) std::rethrow_exception(job.failure);
}

void ThreadPool::help() {
  for (std::uint64_t seen = generation_; !closing_; seen = generation_) {
    ++helpers_in_job_;
    if (Job* job = job_) job->drain();
    --helpers_in_job_;
    await_change(seen);
  }
}

// A sleeping thread is slow to wake, above all in a virtual machine, so poll through the usual gaps
// between jobs.
void ThreadPool::await_change(std::uint64_t seen) {
  constexpr std::chrono::milliseconds kLongestGap{20};
  const auto deadline = std::chrono::steady_clock::now() + kLongestGap;
  while (std::chrono::steady_clock::now() < deadline) {
    if (generation_ != seen) return;
    std::this_thread::yield();
  }
  std::unique_lock<std::mutex> lock(mutex_);
  changed_.wait(lock, [&] { return generation_ != seen; });
}

void ThreadPool::announce() {
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    ++generation_;
  }
  changed_.notify_all();
}

}  // namespace bayeskern
