#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <tuple>

#include <tare/cuda/owners.hpp>
#include <tare/measure/workload.hpp>

namespace tare::test {

/// A workload with a buffer of every role and no kernel: it copies its buffers to page-locked
/// memory, computes in a host function and copies them back, all in stream order.
struct probe {
  static constexpr auto name = "probe";
  std::size_t n = 5000;
  std::size_t skipped = 0;  ///< elements at the end that it leaves unwritten
  /// Called in stream order before each run, with the buffers as a kernel would see them.
  std::function<void(const int* x, const int* y, const int* z)> watch = [](auto...) {};

  struct state {
    probe* owner;
    memory staging;
    const int* x;
    const int* y;
    const int* z;

    [[nodiscard]] int* copy(std::size_t index) const {
      return reinterpret_cast<int*>(staging.get()) + index * owner->n;
    }
  };

  [[nodiscard]] auto buffers() const {
    return std::tuple{in<int>(n), inout<int>(n), out<int>(n), scratch<int>(n), out<int>(0)};
  }

  state set_up(launch /*where*/, span<const int> x, span<int> y, span<int> z, span<int> /*spare*/,
               span<int> /*none*/) {
    return {this, pinned_memory(3 * n * sizeof(int)), x.data(), y.data(), z.data()};
  }

  template <staging Staging>
  void run(staged_launch<Staging> where, state& kept, span<const int> x, span<int> y, span<int> z,
           span<int> spare, span<int> /*none*/) const {
    const auto move = [&](int* to, const int* from, std::size_t count) {
      check(cudaMemcpyAsync(to, from, count * sizeof(int), cudaMemcpyDefault, where.stream()));
    };
    check(cudaLaunchHostFunc(where.stream(), show, &kept));
    move(spare.data(), x.data(), n);
    move(kept.copy(0), spare.data(), n);
    move(kept.copy(1), y.data(), n);
    check(cudaLaunchHostFunc(where.stream(), compute, &kept));
    move(y.data(), kept.copy(1), n);
    move(z.data(), kept.copy(2), n - skipped);
  }

  void reference(span<const int> x, span<int> y, span<int> z, span<int> /*none*/) const {
    for (std::size_t i = 0; i < n; ++i) {
      z[i] = x[i] - y[i];
      y[i] += 3 * x[i] + 1;
    }
  }

 private:
  static void show(void* data) {
    const auto& kept = *static_cast<state*>(data);
    kept.owner->watch(kept.x, kept.y, kept.z);
  }
  static void compute(void* data) {
    const auto& kept = *static_cast<state*>(data);
    const std::size_t count = kept.owner->n;
    kept.owner->reference({kept.copy(0), count}, {kept.copy(1), count}, {kept.copy(2), count}, {});
  }
};

}  // namespace tare::test
