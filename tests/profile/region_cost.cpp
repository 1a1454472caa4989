// Prints what one tare::region costs: alone, and with a profiler collecting.

#include <cstdio>

#include <tare/profiler.hpp>
#include <tare/support/stopwatch.hpp>

int main() {
  constexpr int count = 10'000'000;
  const auto time_regions = [](const char* when) {
    const tare::stopwatch clock;
    for (int done = 0; done < count; ++done) const tare::region guard("one of many");
    std::printf("%s: %.1f ns a region\n", when, clock.elapsed() * 1e9 / count);
  };
  time_regions("no profiler");
  tare::profiler recording({.cuda = false});
  time_regions("collecting");
  tare::print(recording.stop());
}
