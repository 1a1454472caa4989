// What every memory policy must do. It runs on the stand-in runtime and on a GPU.

#include <doctest/doctest.h>

#include <numeric>

#include <tare/memory/policies.hpp>

#include "conformance/probe.hpp"
#include "support/run_case.hpp"

namespace tare::test {
namespace {

void gives_the_right_answer(const detail::memory_choice& policy) {
  // One element, part of a page, and enough for several of bounce's threads, with a ragged end.
  for (const std::size_t n : {1U, 5000U, 2'400'001U}) {
    CAPTURE(n);
    const case_result result = run_case(probe{.n = n}, policy);
    INFO(result.reason);
    REQUIRE(result.status == status::ok);
    CHECK(result.verified == !policy.on_host);
    CHECK(result.memory == policy.name);
    CHECK(result.kernel->median > 0);
    const auto add = [&](double sum, const auto& named) {
      return sum + *result.phases.*named.second;
    };
    const double sum =
        std::accumulate(life_cycle_phases.begin(), life_cycle_phases.end(), 0.0, add);
    CHECK(sum <= result.phases->total);
    CHECK(sum > 0);
  }
}

void shows_a_missing_element(const detail::memory_choice& policy) {
  const case_result result = run_case(probe{.n = 5000, .skipped = 1}, policy);
  CHECK(result.status == status::failed);
  CHECK(result.step == "check");
  CHECK(mentions(result.reason, "buffer 2 at index 4999: expected "));
  CHECK(mentions(result.reason, "actual -1515870811"));  // the poison
  CHECK(!result.kernel);
  CHECK(!result.phases);
}

void iterates(const detail::memory_choice& policy) {
  const case_result result =
      run_case(probe{}, policy, {.kernel = false, .budget = short_budget, .iterations = 4});
  INFO(result.reason);
  REQUIRE(result.status == status::ok);
  CHECK(result.verified == !policy.on_host);
  CHECK(!result.kernel);
  CHECK(result.phases->iterations == 4);
  CHECK(result.phases->first_iteration < result.phases->kernel);
}

template <memory_policy... Policies>
void conforms(policies<Policies...> list) {
  for (const auto& policy : detail::choose_memories(list)) {
    CAPTURE(policy.name);
    gives_the_right_answer(policy);
    if (!policy.on_host) shows_a_missing_element(policy);
    iterates(policy);
  }
}

/// A policy from outside tare, with nothing but what the concept asks for.
struct users_own {
  static constexpr auto name = "users_own";
  static allocation allocate(std::size_t bytes, cudaStream_t /*stream*/) {
    return {pinned_memory(bytes), device_memory(bytes), bytes};
  }
  static void to_device(const allocation& buffer, cudaStream_t stream) {
    standard::to_device(buffer, stream);
  }
  static void to_host(const allocation& buffer, cudaStream_t stream) {
    pinned::to_host(buffer, stream);
  }
};

}  // namespace

TEST_CASE("plain policies conform") {
  conforms(policies<standard, async, pinned, pooled, bounce, zero_copy, host, users_own,
                    with_async<pooled>>{});
}

TEST_CASE("managed policies conform") {
  if (managed_memory_enabled) {
    conforms(policies<uvm, uvm_prefetch, uvm_prefetch_async>{});
  } else {
    const case_result result = run_case(probe{}, detail::choose_memory<uvm_prefetch>());
    CHECK(result.status == status::skipped);
    CHECK(mentions(result.reason, "disabled in this build"));
  }
}

}  // namespace tare::test
