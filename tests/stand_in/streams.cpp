// Streams, events and graphs. Nothing runs until the host waits for it.

#include <algorithm>
#include <cmath>
#include <deque>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "stand_in/state.hpp"

namespace {

struct operation {
  std::function<void()> work;
  double seconds;
};

using queue = std::deque<operation>;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the runtime's headers declare these
struct CUstream_st {
  bool blocking = true;
  queue own;
  std::optional<std::vector<operation>> captured;
  bool capture_spoiled = false;
};
struct CUevent_st {
  bool timed = true;
  cudaStream_t stream = nullptr;
  std::size_t pending = 0;
  double time = 0;
};
struct CUgraph_st {
  std::vector<operation> nodes;
};
struct CUgraphExec_st : CUgraph_st {};
// NOLINTEND(readability-identifier-naming)

namespace stand_in {
namespace {

std::set<cudaStream_t> streams;
std::size_t other_handles = 0;
queue ordered;  // the default stream, and every blocking stream with it
double device_time = 0;

queue& queue_of(cudaStream_t stream) {
  return stream == nullptr || stream->blocking ? ordered : stream->own;
}

void run_next(queue& waiting) {
  const operation next = std::move(waiting.front());
  waiting.pop_front();
  device_time += next.seconds;
  run_on_device(true);
  next.work();
  run_on_device(false);
}

template <tare::object Handle>
cudaError_t create(Handle** handle, const Handle& value) {
  return call([&] {
    *handle = new Handle(value);
    ++other_handles;
    return cudaSuccess;
  });
}

template <tare::object Handle>
cudaError_t destroy(Handle* handle) {
  return release_call([&] {
    drain_all();
    delete handle;
    --other_handles;
    return cudaSuccess;
  });
}

}  // namespace

std::size_t live_handles() { return streams.size() + other_handles; }

cudaError_t enqueue(cudaStream_t stream, std::function<void()> work, double seconds) {
  if (stream != nullptr && !streams.contains(stream)) return cudaErrorInvalidResourceHandle;
  if (stream != nullptr && stream->captured) {
    stream->captured->push_back({std::move(work), seconds});
  } else {
    queue_of(stream).push_back({std::move(work), seconds});
  }
  return cudaSuccess;
}

cudaError_t drain(cudaStream_t stream) {
  if (stream != nullptr && stream->captured) {
    stream->capture_spoiled = true;
    return cudaErrorStreamCaptureUnsupported;
  }
  for (queue& waiting = queue_of(stream); !waiting.empty();) run_next(waiting);
  return cudaSuccess;
}

cudaError_t drain_all() {
  cudaError_t code = drain(nullptr);
  for (cudaStream_t stream : streams) code = std::max(code, drain(stream));
  return code;
}

}  // namespace stand_in

using namespace stand_in;

cudaError_t cudaDeviceSynchronize() { return release_call(drain_all); }

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return call([&] { return drain(stream); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return call([&] {
    streams.insert(*stream = new CUstream_st{.blocking = flags != cudaStreamNonBlocking});
    return cudaSuccess;
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return release_call([&] {
    drain(stream);
    streams.erase(stream);
    delete stream;
    return cudaSuccess;
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  const auto on_host = [=] {
    run_on_device(false);
    function(data);
  };
  return call([&] { return enqueue(stream, on_host, 1e-6); });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return create(event, {.timed = (flags & cudaEventDisableTiming) == 0});
}

cudaError_t cudaEventDestroy(cudaEvent_t event) { return destroy(event); }

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return call([&] {
    event->stream = stream;
    ++event->pending;
    const auto reach = [event] {
      const double step = device().clock_step;
      event->time = step > 0 ? std::floor(device_time / step) * step : device_time;
      --event->pending;
    };
    return enqueue(stream, reach, 0);
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return call([&] {
    while (event->pending > 0) run_next(queue_of(event->stream));
    return cudaSuccess;
  });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return call([&] {
    if (!start->timed || !end->timed) return cudaErrorInvalidResourceHandle;
    if (start->pending + end->pending > 0) return cudaErrorNotReady;
    *milliseconds = static_cast<float>(1e3 * (end->time - start->time));
    return cudaSuccess;
  });
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
  return call([&] {
    if (stream == nullptr || stream->captured) return cudaErrorStreamCaptureUnsupported;
    stream->captured.emplace();
    return cudaSuccess;
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  *status = stream->captured ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
  return cudaSuccess;
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t /*to*/, cudaStream_t /*from*/) {
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  CUgraph_st captured;
  *graph = nullptr;
  const cudaError_t code = release_call([&] {
    captured.nodes = *std::exchange(stream->captured, std::nullopt);
    const bool spoiled = std::exchange(stream->capture_spoiled, false);
    return spoiled ? cudaErrorStreamCaptureInvalidated : cudaSuccess;
  });
  return code == cudaSuccess ? create(graph, captured) : code;
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* /*nodes*/, size_t* count) {
  *count = graph->nodes.size();
  return call([] { return cudaSuccess; });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long /*flags*/) {
  return create(executable, {*graph});
}

cudaError_t cudaGraphUpload(cudaGraphExec_t /*executable*/, cudaStream_t stream) {
  return call([&] { return enqueue(stream, [] {}, 0); });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return call([&] {
    for (const auto& node : executable->nodes) enqueue(stream, node.work, node.seconds);
    return cudaSuccess;
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return destroy(graph); }
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) { return destroy(executable); }
