#include "emulated_gpu.hpp"

#include <ucontext.h>

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

namespace {

constexpr unsigned lanes = 32;
constexpr std::size_t stack_bytes = 1 << 16;

struct coroutine {
  ucontext_t context{};
  std::unique_ptr<std::byte[]> stack{new std::byte[stack_bytes]};
  unsigned shuffles = 0;
};

std::vector<coroutine> block;
const std::function<void()>* running_kernel = nullptr;

// Threads take turns in order, so all have reached a barrier when the first runs again.
void pass_to(unsigned next) {
  const unsigned self = threadIdx.x;
  threadIdx.x = next;
  swapcontext(&block[self].context, &block[next].context);
}

void run_thread() {
  (*running_kernel)();
  ++threadIdx.x;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
void __syncwarp() { pass_to(threadIdx.x / lanes * lanes + (threadIdx.x + 1) % lanes); }
void __syncthreads() { pass_to((threadIdx.x + 1) % blockDim.x); }
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

std::uint64_t tare::test::shuffle_xor(std::uint64_t value, int lane_mask) {
  // Two sets, since a lane posts its next value before later lanes have read this one.
  static std::array<std::array<std::uint64_t, lanes>, 2> posted;
  auto& values = posted[block[threadIdx.x].shuffles++ % 2];
  values[threadIdx.x % lanes] = value;
  __syncwarp();
  return values.at(threadIdx.x % lanes ^ static_cast<unsigned>(lane_mask));
}

void tare::test::run_grid(unsigned blocks, unsigned threads, const std::function<void()>& kernel) {
  block.resize(threads + 1);  // the last is the caller
  running_kernel = &kernel;
  gridDim = blocks;
  blockDim = threads;
  for (blockIdx.x = 0; blockIdx.x < blocks; ++blockIdx.x) {
    for (unsigned thread = 0; thread < threads; ++thread) {
      ucontext_t& context = block[thread].context;
      getcontext(&context);
      context.uc_stack = {block[thread].stack.get(), 0, stack_bytes};
      context.uc_link = &block[thread + 1].context;
      makecontext(&context, run_thread, 0);
      block[thread].shuffles = 0;
    }
    threadIdx.x = threads;
    pass_to(0);
  }
}
