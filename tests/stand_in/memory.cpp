// Device, page-locked and managed memory. Page protection keeps each side out of the other's, and a
// fault on a managed page moves it.

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <vector>

#include "stand_in/state.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): the runtime's headers declare it
struct CUmemPoolHandle_st {
  std::size_t held = 0;
  std::size_t used = 0;
  std::uint64_t threshold = 0;
};

namespace stand_in {
namespace {

constexpr std::size_t page = 4096;

enum class kind { device, pinned, mapped, managed, pageable };

struct block {
  kind type;
  std::size_t bytes;
  std::vector<char> on_device;  // for each page of a managed range
  std::shared_ptr<CUmemPoolHandle_st> pool;
};

std::map<std::byte*, block> blocks;
std::map<cudaMemPool_t, std::shared_ptr<CUmemPoolHandle_st>> pools;
bool device_is_running = false;
struct sigaction earlier_handler{};

std::pair<std::byte* const, block>* block_at(const void* address) {
  auto* const at = static_cast<std::byte*>(const_cast<void*>(address));
  auto found = blocks.upper_bound(at);
  if (found == blocks.begin()) return nullptr;
  --found;
  return at < found->first + found->second.on_device.size() * page ? &*found : nullptr;
}

/// Pageable also stands for a range that runs past the end of its block.
kind kind_of(const void* address, std::size_t bytes) {
  const auto* found = block_at(address);
  const bool inside = found != nullptr && static_cast<const std::byte*>(address) + bytes <=
                                              found->first + found->second.bytes;
  return inside ? found->second.type : kind::pageable;
}

void allow(std::byte* start, std::size_t pages, bool allowed) {
  mprotect(start, pages * page, allowed ? PROT_READ | PROT_WRITE : PROT_NONE);
}

void protect(std::byte* start, const block& range) {
  if (range.type == kind::device) allow(start, range.on_device.size(), device_is_running);
  if (range.type != kind::managed) return;
  for (auto run = range.on_device.begin(); run != range.on_device.end();) {
    const auto end = std::find(run, range.on_device.end(), *run == 0 ? 1 : 0);
    allow(start + static_cast<std::size_t>(run - range.on_device.begin()) * page,
          static_cast<std::size_t>(end - run), (*run != 0) == device_is_running);
    run = end;
  }
}

void on_fault(int /*signal*/, siginfo_t* info, void* /*context*/) {
  auto* const found = block_at(info->si_addr);
  if (found == nullptr || found->second.type != kind::managed) {
    sigaction(SIGSEGV, &earlier_handler, nullptr);  // a real fault: the access is tried again
    return;
  }
  const auto index =
      static_cast<std::size_t>(static_cast<std::byte*>(info->si_addr) - found->first) / page;
  found->second.on_device[index] = device_is_running ? 1 : 0;
  ++std::atomic_ref(device_is_running ? seen().pages_faulted_to_device
                                      : seen().pages_faulted_to_host);
  allow(found->first + index * page, 1, true);
}

/// Each time, because the test framework puts its own handler back for every test.
void catch_faults() {
  struct sigaction ours{};
  ours.sa_sigaction = on_fault;
  ours.sa_flags = SA_SIGINFO;
  struct sigaction replaced{};
  sigaction(SIGSEGV, &ours, &replaced);
  if (replaced.sa_sigaction != on_fault) earlier_handler = replaced;
}

std::size_t free_bytes() {
  std::size_t used = 0;
  for (const auto& [start, range] : blocks) used += range.type == kind::device ? range.bytes : 0;
  return device().memory_bytes - std::min(used, device().memory_bytes);
}

cudaError_t allocate(void** address, std::size_t bytes, kind type) {
  if (bytes == 0) return cudaErrorInvalidValue;
  if (type == kind::device && bytes > free_bytes()) return cudaErrorMemoryAllocation;
  *address = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  auto* const start = static_cast<std::byte*>(*address);
  protect(start, blocks[start] = {type, bytes, std::vector<char>((bytes + page - 1) / page), {}});
  return cudaSuccess;
}

cudaError_t release(void* address, std::initializer_list<kind> kinds) {
  const auto found = blocks.find(static_cast<std::byte*>(address));
  if (found == blocks.end() || std::ranges::find(kinds, found->second.type) == kinds.end()) {
    return cudaErrorInvalidValue;
  }
  munmap(address, found->second.bytes);
  blocks.erase(found);
  return cudaSuccess;
}

cudaError_t copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind direction,
                 cudaStream_t stream) {
  const kind target = kind_of(to, bytes);
  const kind source = kind_of(from, bytes);
  const auto on_host = [](kind side) { return side != kind::device; };
  const auto for_device = [](kind side) { return side != kind::pageable; };
  if ((direction == cudaMemcpyHostToDevice && !(on_host(source) && for_device(target))) ||
      (direction == cudaMemcpyDeviceToHost && !(for_device(source) && on_host(target)))) {
    return cudaErrorInvalidValue;
  }
  if (source == kind::pageable) {  // staged at once, and sent later
    const auto* const first = static_cast<const std::byte*>(from);
    const std::vector<std::byte> staged(first, first + bytes);
    return enqueue(stream, [=] { std::memcpy(to, staged.data(), bytes); }, 1e-6);
  }
  const cudaError_t code = enqueue(stream, [=] { std::memcpy(to, from, bytes); }, 1e-6);
  return code == cudaSuccess && target == kind::pageable ? drain(stream) : code;
}

cudaError_t prefetch(const void* address, std::size_t bytes, bool to_device, cudaStream_t stream) {
  if (kind_of(address, bytes) != kind::managed || bytes == 0) return cudaErrorInvalidValue;
  if (!device().concurrent_managed_access) return cudaErrorInvalidDevice;
  const auto move = [=] {
    auto& [start, range] = *block_at(address);
    const auto first = static_cast<std::size_t>(static_cast<const std::byte*>(address) - start);
    for (std::size_t at = first / page; at * page < first + bytes; ++at) {
      range.on_device[at] = to_device ? 1 : 0;
    }
  };
  return enqueue(stream, move, 1e-6);
}

}  // namespace

void run_on_device(bool on_device) {
  device_is_running = on_device;
  for (const auto& [start, range] : blocks) protect(start, range);
}

std::size_t live_blocks() { return blocks.size() + pools.size(); }

double share_on_device(const void* managed) {
  const auto& pages = block_at(managed)->second.on_device;
  return static_cast<double>(std::ranges::count(pages, 1)) / static_cast<double>(pages.size());
}

}  // namespace stand_in

using namespace stand_in;

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  *free = free_bytes();
  *total = device().memory_bytes;
  return call([] { return cudaSuccess; });
}

cudaError_t cudaMalloc(void** address, size_t bytes) {
  ++seen().device_allocations;
  return call([&] { return allocate(address, bytes, kind::device); });
}

cudaError_t cudaMallocManaged(void** address, size_t bytes, unsigned flags) {
  catch_faults();
  return call([&] {
    return flags == cudaMemAttachGlobal ? allocate(address, bytes, kind::managed)
                                        : cudaErrorInvalidValue;
  });
}

cudaError_t cudaHostAlloc(void** address, size_t bytes, unsigned flags) {
  ++seen().pinned_allocations;
  const kind type = (flags & cudaHostAllocMapped) != 0 ? kind::mapped : kind::pinned;
  return call([&] { return allocate(address, bytes, type); });
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned /*flags*/) {
  *on_device = on_host;
  return call(
      [&] { return kind_of(on_host, 1) == kind::mapped ? cudaSuccess : cudaErrorInvalidValue; });
}

cudaError_t cudaFree(void* address) {
  return release_call([&] { return drain_all(), release(address, {kind::device, kind::managed}); });
}

cudaError_t cudaFreeHost(void* address) {
  return release_call([&] { return drain_all(), release(address, {kind::pinned, kind::mapped}); });
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind direction) {
  return call([&] {
    const cudaError_t code = copy(to, from, bytes, direction, nullptr);
    return code == cudaSuccess && kind_of(from, bytes) != kind::pageable ? drain(nullptr) : code;
  });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind direction,
                            cudaStream_t stream) {
  return call([&] { return copy(to, from, bytes, direction, stream); });
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return call([&] { return enqueue(stream, [=] { std::memset(to, value, bytes); }, 1e-6); });
}

#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void* address, size_t bytes, cudaMemLocation location,
                                 unsigned flags, cudaStream_t stream) {
  const bool to_device = location.type == cudaMemLocationTypeDevice && location.id >= 0;
  const bool valid = flags == 0 && (to_device || location.type == cudaMemLocationTypeHost);
  return call(
      [&] { return valid ? prefetch(address, bytes, to_device, stream) : cudaErrorInvalidValue; });
}
#else
cudaError_t cudaMemPrefetchAsync(const void* address, size_t bytes, int index,
                                 cudaStream_t stream) {
  return call([&] { return prefetch(address, bytes, index != cudaCpuDeviceId, stream); });
}
#endif

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return call([&] {
    if (!device().memory_pools) return cudaErrorNotSupported;
    if (properties->allocType != cudaMemAllocationTypePinned ||
        properties->location.type != cudaMemLocationTypeDevice) {
      return cudaErrorInvalidValue;
    }
    const auto made = std::make_shared<CUmemPoolHandle_st>();
    pools[*pool = made.get()] = made;
    return cudaSuccess;
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return release_call([&] { return pools.erase(pool) == 1 ? cudaSuccess : cudaErrorInvalidValue; });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return call([&] {
    if (attribute != cudaMemPoolAttrReleaseThreshold) return cudaErrorInvalidValue;
    pool->threshold = *static_cast<std::uint64_t*>(value);
    return cudaSuccess;
  });
}

cudaError_t cudaMallocFromPoolAsync(void** address, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t /*stream*/) {
  return call([&] {
    const cudaError_t code = allocate(address, bytes, kind::device);
    if (code != cudaSuccess) return code;
    block_at(*address)->second.pool = pools.at(pool);
    pool->used += bytes;
    if (pool->used > pool->held) ++seen().device_allocations;
    pool->held = std::max(pool->held, pool->used);
    return code;
  });
}

cudaError_t cudaFreeAsync(void* address, cudaStream_t stream) {
  const auto give_back = [address] {
    const block& range = block_at(address)->second;
    range.pool->used -= range.bytes;
    range.pool->held = std::clamp(range.pool->threshold, range.pool->used, range.pool->held);
    release(address, {kind::device});
  };
  return release_call([&] { return enqueue(stream, give_back, 0); });
}
