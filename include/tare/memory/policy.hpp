#pragma once

// A memory policy is a placement (where buffers live and how they travel) plus a staging (how a
// kernel brings a tile to shared memory). Placements work on untyped bytes.

#include <cuda_runtime_api.h>

#include <concepts>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tare/cuda/launch.hpp>
#include <tare/result/device_info.hpp>
#include <tare/support/concepts.hpp>
#include <tare/support/host_memory.hpp>

namespace tare {

/// One buffer, as the host sees it and as kernels see it. The two may be the same memory.
struct allocation {
  memory host;
  memory device;
  std::size_t bytes = 0;
};

/// Bytes of host and of device memory.
struct footprint {
  std::size_t host = 0;
  std::size_t device = 0;
};

// A concept for each member, because nvcc names the concept that a type misses and no more.

template <class P>
concept has_allocate = requires(P policy, std::size_t bytes, cudaStream_t stream) {
  { policy.allocate(bytes, stream) } -> std::same_as<allocation>;
};

template <class P>
concept has_to_device = requires(P policy, const allocation& buffer, cudaStream_t stream) {
  policy.to_device(buffer, stream);
};

template <class P>
concept has_to_host = requires(P policy, const allocation& buffer, cudaStream_t stream) {
  policy.to_host(buffer, stream);
};

/// Transfers may be left queued on the stream: tare waits for it. Optional members:
///
///   static std::string unsupported(const device_info&)  why the policy cannot run there, or ""
///   static footprint need(std::size_t bytes)            by default `bytes` on each side
///   void reserve(std::span<const std::size_t> sizes, cudaStream_t)
///                                                       makes pools, once; reported as set-up
///   void claim(const allocation&, cudaStream_t)         readies a buffer that is only written
template <class P>
concept memory_policy = std::default_initializable<P> && has_name<P> && has_allocate<P> &&
                        has_to_device<P> && has_to_host<P>;

/// A list of memory policies, for `TARE_REGISTER`.
template <memory_policy... Policies>
struct policies {};

namespace detail {

/// A policy's placement with its type erased.
class placement {
 public:
  placement() = default;
  placement(const placement&) = delete;
  placement& operator=(const placement&) = delete;
  virtual ~placement() = default;

  virtual void reserve(std::span<const std::size_t> sizes, cudaStream_t stream) = 0;
  virtual allocation allocate(std::size_t bytes, cudaStream_t stream) = 0;
  virtual void to_device(const allocation& buffer, cudaStream_t stream) = 0;
  virtual void claim(const allocation& buffer, cudaStream_t stream) = 0;
  virtual void to_host(const allocation& buffer, cudaStream_t stream) = 0;
};

template <memory_policy P>
class placement_of final : public placement {
 public:
  void reserve(std::span<const std::size_t> sizes, cudaStream_t stream) override {
    if constexpr (requires { &P::reserve; }) policy_.reserve(sizes, stream);
  }
  allocation allocate(std::size_t bytes, cudaStream_t stream) override {
    return policy_.allocate(bytes, stream);
  }
  void to_device(const allocation& buffer, cudaStream_t stream) override {
    policy_.to_device(buffer, stream);
  }
  void claim(const allocation& buffer, cudaStream_t stream) override {
    if constexpr (requires { &P::claim; }) policy_.claim(buffer, stream);
  }
  void to_host(const allocation& buffer, cudaStream_t stream) override {
    policy_.to_host(buffer, stream);
  }

 private:
  P policy_;
};

template <class P>
concept async_policy = memory_policy<P> && std::same_as<typename P::staging, async_copies>;

template <class P>
concept host_policy = memory_policy<P> && P::on_host;

/// A memory policy as a value.
struct memory_choice {
  std::string name;
  bool async = false;
  bool on_host = false;
  std::string (*unsupported)(const device_info&) = [](const device_info&) { return std::string(); };
  footprint (*need)(std::size_t) = [](std::size_t bytes) { return footprint{bytes, bytes}; };
  std::unique_ptr<placement> (*make)() = nullptr;
};

template <memory_policy P>
memory_choice choose_memory() {
  memory_choice choice{.name = std::string(P::name)};
  choice.async = async_policy<P>;
  choice.on_host = host_policy<P>;
  if constexpr (requires { &P::unsupported; }) choice.unsupported = &P::unsupported;
  if constexpr (requires { &P::need; }) choice.need = &P::need;
  choice.make = [] { return std::unique_ptr<placement>(std::make_unique<placement_of<P>>()); };
  return choice;
}

template <memory_policy... Policies>
std::vector<memory_choice> choose_memories(policies<Policies...> /*list*/) {
  return {choose_memory<Policies>()...};
}

}  // namespace detail
}  // namespace tare
