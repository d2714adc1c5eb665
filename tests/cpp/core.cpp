#include <atomic>
#include <chrono>
#include <set>
#include <thread>

#include "support.h"

namespace bayeskern {
namespace {

struct Interrupt {};

// Waits for other threads, but not for ever, so that a fault fails a test and does not hang it.
bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  while (!condition() && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return condition();
}

TEST("a parallel loop visits each index once, and so does one inside it") {
  for (const int threads : {1, 2, 5}) {
    Context threaded(threads, context.simd(), [] {});
    for (const Index count : {0, 1, 7, 8, 100}) {
      std::vector<std::atomic<int>> visits(count);
      threaded.parallel_for(count, 7, [&](Index start, Index size) {
        threaded.parallel_for(size, 1, [&](Index i, Index) { ++visits.at(start + i); });
      });
      CHECK(std::count(visits.begin(), visits.end(), 1) == count);
    }
  }
}

TEST("all the threads work at once, also after they have gone to sleep") {
  ThreadPool pool(3, [] {});
  for (int job = 0; job < 2; ++job) {
    std::atomic<int> arrived{0};
    std::atomic<int> met{0};
    pool.run(3, [&](Index) {
      ++arrived;
      if (eventually([&] { return arrived == 3; })) ++met;
    });
    CHECK(met == 3);
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
}

TEST("a parallel sum is added in the order of its blocks, whichever ends first") {
  const std::vector<double> terms{1, 1e100, -1e100, 2};
  Context threaded(2, context.simd(), [] {});
  std::atomic<int> ended{0};
  const double sum = threaded.parallel_sum(4, 1, 0.0, [&](Index i, Index) {
    if (i == 0) eventually([&] { return ended == 3; });
    ++ended;
    return terms[i];
  });
  CHECK(sum == 2);
}

TEST("an exception on another thread reaches the caller, and the pool still works") {
  ThreadPool pool(2, [] {});
  const std::thread::id owner = std::this_thread::get_id();
  std::atomic<bool> thrown{false};
  const auto fail_elsewhere = [&](Index) {
    if (std::this_thread::get_id() != owner) {
      thrown = true;
      throw NumericalError("failed");
    }
    eventually([&] { return thrown.load(); });
  };
  CHECK_THROWS_AS(pool.run(2, fail_elsewhere), NumericalError);
  std::atomic<Index> sum{0};
  pool.run(10, [&](Index i) { sum += i; });
  CHECK(sum == 45);
}

TEST("an interrupt is polled on the calling thread, stops all, and outranks other failures") {
  for (const int threads : {1, 3}) {
    std::set<std::thread::id> pollers;
    int polls = 0;
    Context threaded(threads, context.simd(), [&] {
      pollers.insert(std::this_thread::get_id());
      if (++polls == 2) throw Interrupt();
    });
    std::atomic<int> begun{0};
    const auto work = [&](Index, Index) {
      ++begun;
      try {
        eventually([&] { return threaded.check_interrupt(), false; });
      } catch (const Interrupt&) {
        throw NumericalError("failed");
      }
    };
    CHECK_THROWS_AS(threaded.parallel_for(threads + 1, 1, work), Interrupt);
    CHECK(begun <= threads);
    CHECK(polls == 2);
    CHECK(pollers == std::set{std::this_thread::get_id()});
  }
}

}  // namespace
}  // namespace bayeskern
