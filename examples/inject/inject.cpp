// The library that `tare profile` has a program load, through the hooks of CUDA, NVTX and Kokkos.
// It only sends events; `tare profile` builds the tree.
//
// Nothing here is ever destroyed: a program's own static objects use these hooks up to its end.

#include <nvtx3/nvToolsExt.h>
#include <pthread.h>

#include <chrono>
#include <condition_variable>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <string>
#include <thread>
#include <unordered_map>
#include <unordered_set>

#include <tare/profile/cuda_source.hpp>
#include <tare/support/concepts.hpp>

#define TARE_HOOK extern "C" __attribute__((visibility("default")))

namespace {

using namespace tare::profiling;

bool connect() {
  static const bool connected = [] {
    const char* const path = std::getenv(channel::variable);
    try {
      if (path != nullptr) sender::connect(join_channel(path));
      return path != nullptr;
    } catch (const std::exception& why) {
      static_cast<void>(
          std::fprintf(stderr, "tare: process %d is not profiled: %s\n", getpid(), why.what()));
      return false;
    }
  }();
  return connected;
}

/// Follows CUDA until the process exits, and sends finished work often, so a crash loses little.
class cuda_follower {
 public:
  cuda_follower() {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);  // the program's signals are for its own threads
    flusher_ = std::thread([this] { flush_often(); });
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
  }

  void finish() {
    if (getpid() != owner_) return;  // a forked child inherits the exit handler, and no CUDA
    {
      const std::scoped_lock lock(mutex_);
      exiting_ = true;
    }
    wake_.notify_one();
    flusher_.join();
    cuda_source::linger(500'000'000);  // a program may exit with work in flight
    source_.flush_last();
    sender::send(event_kind::detached);
  }

 private:
  void flush_often() {
    // A flush costs the next launch about 0.2 ms.
    constexpr std::chrono::milliseconds period{100};
    std::unique_lock lock(mutex_);
    while (!wake_.wait_for(lock, period, [&] { return exiting_; })) source_.flush_finished();
  }

  cuda_source source_;
  pid_t owner_ = getpid();
  std::mutex mutex_;
  std::condition_variable wake_;
  bool exiting_ = false;
  std::thread flusher_;
};

namespace nvtx {

struct open_span {
  std::string name;
  nanoseconds start;
};

struct tables {
  std::mutex mutex;
  std::unordered_set<std::string> strings;
  std::unordered_map<nvtxRangeId_t, open_span> spans;
  nvtxRangeId_t last_span = 0;
};

tables& shared() {
  static tables* const only = [] {
    // Or a child could start with the lock held by a thread that it does not have.
    const auto unlock = [] { shared().mutex.unlock(); };
    pthread_atfork([] { shared().mutex.lock(); }, unlock, unlock);
    return new tables;
  }();
  return *only;
}

std::string text_of(const char* name) { return name != nullptr ? name : ""; }

/// As UTF-8, whatever the program's locale.
std::string text_of(const wchar_t* name) {
  std::string bytes;
  for (; name != nullptr && *name != 0; ++name) {
    const std::uint32_t point = std::char_traits<wchar_t>::to_int_type(*name);
    unsigned more = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    bytes += static_cast<char>(more == 0 ? point : 0xff80U >> more | point >> 6 * more);
    while (more-- > 0) bytes += static_cast<char>(0x80U | (point >> 6 * more & 0x3fU));
  }
  return bytes;
}

/// The handle of a registered string, or of a domain, is the address of its name.
template <tare::object Letter>
const char* keep(const Letter* name) {
  const std::scoped_lock lock(shared().mutex);
  return shared().strings.insert(text_of(name)).first->c_str();
}

std::string text_of(const nvtxEventAttributes_t* range) {
  switch (range != nullptr ? range->messageType : NVTX_MESSAGE_UNKNOWN) {
    case NVTX_MESSAGE_TYPE_ASCII: return text_of(range->message.ascii);
    case NVTX_MESSAGE_TYPE_UNICODE: return text_of(range->message.unicode);
    case NVTX_MESSAGE_TYPE_REGISTERED:
      return text_of(reinterpret_cast<const char*>(range->message.registered));
    default: return "(unnamed)";
  }
}

/// Each domain has a stack of its own.
std::uint32_t family_of(nvtxDomainHandle_t domain) {
  return static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(domain));
}

int push_ascii(const char* name) {
  enter_region(name != nullptr ? name : "");
  return NVTX_NO_PUSH_POP_TRACKING;
}

template <tare::object Name>
int push_in(nvtxDomainHandle_t domain, const Name* name) {
  enter_region(text_of(name), family_of(domain));
  return NVTX_NO_PUSH_POP_TRACKING;
}

int pop_in(nvtxDomainHandle_t domain) {
  leave_region(family_of(domain));
  return NVTX_NO_PUSH_POP_TRACKING;
}

template <tare::object Name>
nvtxRangeId_t start(const Name* name) {
  const std::scoped_lock lock(shared().mutex);
  shared().spans[++shared().last_span] = {text_of(name), now()};
  return shared().last_span;
}

void end(nvtxRangeId_t id) {
  const std::scoped_lock lock(shared().mutex);
  const auto found = shared().spans.extract(id);
  if (found.empty()) return;
  const timed_piece piece{.start = found.mapped().start, .end = now()};
  sender::send(event_kind::span, 0, found.mapped().name, &piece);
}

/// One of NVTX's tables of functions.
class module_table {
 public:
  module_table(const NvtxExportTableCallbacks& callbacks, NvtxCallbackModule module) {
    callbacks.GetModuleFunctionTable(module, &table_, &size_);
  }

  template <tare::object Function>
  void set(unsigned id, Function function) const {
    if (id < size_ && table_[id] != nullptr) {
      *table_[id] = reinterpret_cast<NvtxFunctionPointer>(+function);
    }
  }

 private:
  NvtxFunctionTable table_ = nullptr;
  unsigned size_ = 0;
};

void attach(const NvtxExportTableCallbacks& callbacks) {
  using attributes = nvtxEventAttributes_t;
  using domain = nvtxDomainHandle_t;
  const module_table core(callbacks, NVTX_CB_MODULE_CORE);
  core.set(NVTX_CBID_CORE_RangePushA, push_ascii);
  core.set(NVTX_CBID_CORE_RangePushW, [](const wchar_t* name) { return push_in(nullptr, name); });
  core.set(NVTX_CBID_CORE_RangePushEx, [](const attributes* it) { return push_in(nullptr, it); });
  core.set(NVTX_CBID_CORE_RangePop, [] { return pop_in(nullptr); });
  core.set(NVTX_CBID_CORE_RangeStartA, start<char>);
  core.set(NVTX_CBID_CORE_RangeStartW, start<wchar_t>);
  core.set(NVTX_CBID_CORE_RangeStartEx, start<attributes>);
  core.set(NVTX_CBID_CORE_RangeEnd, end);
  const module_table domains(callbacks, NVTX_CB_MODULE_CORE2);
  domains.set(NVTX_CBID_CORE2_DomainCreateA, keep<char>);
  domains.set(NVTX_CBID_CORE2_DomainCreateW, keep<wchar_t>);
  domains.set(NVTX_CBID_CORE2_DomainRegisterStringA,
              [](domain, const char* it) { return keep(it); });
  domains.set(NVTX_CBID_CORE2_DomainRegisterStringW,
              [](domain, const wchar_t* it) { return keep(it); });
  domains.set(NVTX_CBID_CORE2_DomainRangePushEx, push_in<attributes>);
  domains.set(NVTX_CBID_CORE2_DomainRangePop, pop_in);
  domains.set(NVTX_CBID_CORE2_DomainRangeStartEx,
              [](domain, const attributes* it) { return start(it); });
  domains.set(NVTX_CBID_CORE2_DomainRangeEnd, [](domain, nvtxRangeId_t id) { end(id); });
}

}  // namespace nvtx

namespace kokkos {

// Odd, so that neither is the address of a domain's name.
constexpr std::uint32_t regions = 1;
constexpr std::uint32_t operations = 3;

struct tool_settings {
  bool requires_global_fencing;
};

struct space_handle {
  char name[64];
};

void begin(const char* operation, const char* label, std::uint64_t* id) {
  if (id != nullptr) *id = 0;  // they nest, so none is needed
  enter_region(operation + (": " + nvtx::text_of(label)), operations);
}

}  // namespace kokkos

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): CUDA and NVTX look for these names

TARE_HOOK int InitializeInjection() {
  static cuda_follower* follower = nullptr;
  if (!connect() || follower != nullptr) return 1;
  sender::send(event_kind::attached);
  try {
    follower = new cuda_follower;
    static_cast<void>(std::atexit([] { follower->finish(); }));
  } catch (const std::exception& why) {
    sender::send(event_kind::note, 0, no_cuda_note(why.what()));
    sender::send(event_kind::detached);
  }
  return 1;
}

/// Called once for each library that has NVTX compiled in.
TARE_HOOK int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_table) {
  const auto* callbacks =
      static_cast<const NvtxExportTableCallbacks*>(get_table(NVTX_ETID_CALLBACKS));
  if (callbacks == nullptr || !connect()) return 0;
  nvtx::attach(*callbacks);
  return 1;
}

// NOLINTEND(readability-identifier-naming)

TARE_HOOK void kokkosp_init_library(int, std::uint64_t, std::uint32_t, void*) { connect(); }
TARE_HOOK void kokkosp_finalize_library() {}

/// Otherwise Kokkos waits for the device round every kernel, and the profile is of another program.
TARE_HOOK void kokkosp_request_tool_settings(std::uint32_t, kokkos::tool_settings* settings) {
  settings->requires_global_fencing = false;
}

TARE_HOOK void kokkosp_push_profile_region(const char* name) {
  enter_region(nvtx::text_of(name), kokkos::regions);
}
TARE_HOOK void kokkosp_pop_profile_region() { leave_region(kokkos::regions); }

#define TARE_KOKKOS_OPERATION(operation)                                                          \
  TARE_HOOK void kokkosp_begin_##operation(const char* label, std::uint32_t, std::uint64_t* id) { \
    kokkos::begin(#operation, label, id);                                                         \
  }                                                                                               \
  TARE_HOOK void kokkosp_end_##operation(std::uint64_t) { leave_region(kokkos::operations); }

TARE_KOKKOS_OPERATION(parallel_for)
TARE_KOKKOS_OPERATION(parallel_reduce)
TARE_KOKKOS_OPERATION(parallel_scan)
TARE_KOKKOS_OPERATION(fence)

TARE_HOOK void kokkosp_begin_deep_copy(kokkos::space_handle, const char* to, const void*,
                                       kokkos::space_handle, const char* from, const void*,
                                       std::uint64_t) {
  kokkos::begin("deep_copy", (nvtx::text_of(from) + " to " + nvtx::text_of(to)).c_str(), nullptr);
}
TARE_HOOK void kokkosp_end_deep_copy() { leave_region(kokkos::operations); }
