// The solver on the CPU against LULESH's figures, and the check against wrong results.

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <tare/workloads/sedov/mesh.hpp>
#include <tare/workloads/sedov/time_step.hpp>

#include "sedov/figures.hpp"
#include "support/host_case.hpp"

using namespace tare::sedov;
using doctest::Contains;
using tare::test::near;

namespace {

class solved : public tare::test::host_case {
 public:
  explicit solved(const std::vector<std::string>& axes) : host_case("sedov", axes) {
    run_reference();
  }

  /// The x coordinates come first among the nodes, and the energies among the elements.
  [[nodiscard]] std::span<double> nodes() const { return buffer<double>(3); }
  [[nodiscard]] std::span<double> elements() const { return buffer<double>(4); }
  [[nodiscard]] progress& reached() const { return buffer<progress>(5)[0]; }

  double value(const std::string& name) {
    const tare::value_list all = values();
    const auto found = std::ranges::find(all, name, &tare::reported_value::name);
    REQUIRE(found != all.end());
    return found->amount;
  }

  doctest::String refusal() { return objection().c_str(); }
};

}  // namespace

TEST_CASE("the CPU gives LULESH's figures") {
  for (const lulesh_run& known : lulesh_runs) {
    const double element_cycles = std::pow(known.n, 3) * known.cycles;
    if (element_cycles > 5e6) continue;  // the tests on a GPU run those
    CAPTURE(known.n);
    solved run(tare::test::axes_of(known));
    CHECK(run.value("cycles") == known.cycles);
    CHECK(run.value("time") == near(known.time));
    CHECK(run.value("origin_energy") == near(known.origin_energy));
    CHECK(run.value("element_cycles_per_second") == element_cycles);
    CHECK(run.value("max_abs_diff") < 1e-14 * known.origin_energy);
    CHECK(run.reached().step == near(known.last_step));
    CHECK(run.elements()[1] == near(known.next_energy));
    double internal = 0;
    const auto masses = run.buffer<double>(2);
    for (std::size_t at = 0; at < masses.size(); ++at) internal += run.elements()[at] * masses[at];
    CHECK(internal == near(known.internal_energy));
  }
}

TEST_CASE("the first cycles are LULESH's") {
  struct cycle {
    int number;
    double step, origin_energy, next_energy;
  };
  for (const cycle& known : {cycle{1, 3.417997095087e-04, 5.416661179698e+04, 0},
                             {2, 4.101596514105e-04, 4.756335868958e+04, 2.184946396805e+01},
                             {3, 1.405870867444e-04, 4.508604877096e+04, 4.245575087070e+01},
                             {10, 8.596831504857e-05, 3.245955244440e+04, 4.608401319660e+02}}) {
    solved run({"n=5", "cycles=" + std::to_string(known.number)});
    CHECK(run.reached().step == near(known.step));
    CHECK(run.elements()[0] == near(known.origin_energy));
    CHECK(std::abs(run.elements()[1] - known.next_energy) <= 1e-10 * known.next_energy);
  }
}

TEST_CASE("fresh temporaries change no bit") {
  const solved kept({"n=17", "cycles=20"});
  const solved fresh({"n=17", "cycles=20", "scratch=fresh"});
  CHECK(std::ranges::equal(kept.nodes(), fresh.nodes()));
  CHECK(std::ranges::equal(kept.elements(), fresh.elements()));
}

TEST_CASE("the smallest meshes, and a cap beyond the stop time, run to the end") {
  for (const char* n : {"n=1", "n=2", "n=3"}) {
    solved run({n, "cycles=1e9"});
    CHECK(run.value("time") == stop_time);
    CHECK(run.refusal() == "");
  }
}

TEST_CASE("the symmetry differences are those of the first layer") {
  solved run({"n=4", "cycles=1"});
  run.elements()[1] = 3;
  run.elements()[4] = 2;
  run.elements()[2] = 10;
  run.elements()[8] = 8;
  CHECK(run.value("max_abs_diff") == 2);
  CHECK(run.value("total_abs_diff") == 3);
  CHECK(run.value("max_rel_diff") == 0.5);
}

TEST_CASE("an inverted element fails the case, and the reason names the cycle") {
  solved run({"n=5", "first_step=2e-3"});
  CHECK(run.refusal() == Contains("inverted in cycle 2"));
}

TEST_CASE("a mesh that is empty or too large to index is refused") {
  for (const char* axis : {"n=0", "n=1001", "cycles=-1", "first_step=0"}) {
    CHECK_THROWS_AS(solved({axis}), tare::input_error);
  }
}

TEST_CASE("the check refuses a run that did nothing") {
  CHECK(tare::test::host_case("sedov", {"n=5"}).objection() == "the run did not reach its end");
}

TEST_CASE("the check finds one wrong value, wherever it is") {
  constexpr int n = 16;
  solved run({"n=16", "cycles=6"});
  REQUIRE(run.refusal() == "");
  const auto refusal_with = [&](double& value, double change) {
    const double right = std::exchange(value, value + change);
    const doctest::String said = run.refusal();
    value = right;
    return said;
  };
  const double slightly = 1e-9 * run.elements()[0];
  // Those on the diagonal keep the symmetry. The last is in the gas at rest.
  for (const int element : {0, 2, 1 + n + n * n, n * n * n - 1}) {
    CHECK(refusal_with(run.elements()[element], slightly) == Contains("wrong answer in energy"));
  }
  CHECK(refusal_with(run.elements()[77], std::nan("")) == Contains("wrong answer in energy"));
  CHECK(refusal_with(run.nodes()[1000], 1e-9) == Contains("wrong answer in position"));
  CHECK(refusal_with(run.reached().time, 1e-12) == Contains("wrong final time"));
}

TEST_CASE("a capped run of LULESH checks a larger mesh by the scaling law") {
  solved run({"n=33", "cycles=64"});
  CHECK(run.refusal() == "");
  run.elements()[0] *= 1 + 1e-8;
  CHECK(run.refusal() == Contains("wrong origin energy"));
}

TEST_CASE("a run too long to repeat must have kept its heat") {
  solved run({"n=16"});
  run.reached().cycle = 1000000;
  CHECK(run.refusal() == "");
  for (double& value : run.elements()) value *= 1.2;
  CHECK(run.refusal() == Contains("wrong internal energy"));
}
