#pragma once

#include <exception>
#include <string>
#include <utility>
#include <vector>

#include <tare/cuda/graph.hpp>
#include <tare/support/error.hpp>
#include <tare/timer/event.hpp>
#include <tare/timer/policy.hpp>

namespace tare {

/// The work is captured once as a graph. A sample is one launch of it, between events.
class graph_timer : public event_timer {
 public:
  static constexpr auto name = "graph";

  void queue(timed_work& work) {
    cudaGraphExec_t graph = graph_of(work);
    between_events(work, [&] { check(cudaGraphLaunch(graph, work.stream())); });
  }

 private:
  cudaGraphExec_t graph_of(const timed_work& work) {
    for (const auto& [body, graph] : graphs_) {
      if (body == work.identity()) return graph.get();
    }
    try {
      graphs_.emplace_back(work.identity(),
                           instantiate(capture(work.stream(), [&] { work.run(); })));
    } catch (const std::exception& error) {
      fail(std::string("the body cannot be captured as a graph; use another timer: ") +
           error.what());
    }
    cudaGraphExec_t graph = graphs_.back().second.get();
    check(cudaGraphUpload(graph, work.stream()));  // or the first sample would include it
    return graph;
  }

  std::vector<std::pair<const void*, graph_exec_owner>> graphs_;
};
static_assert(timer_policy<graph_timer>);

}  // namespace tare
