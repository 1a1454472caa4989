// The counter catalog against the real CUPTI of the toolkit in use. None of it needs a GPU.

#include <doctest/doctest.h>

#include <algorithm>
#include <string>
#include <vector>

#include <tare/counters.hpp>
#include <tare/cupti/counter_names.hpp>
#include <tare/explain.hpp>
#include <tare/profiler.hpp>

namespace cupti = tare::cupti;
using names = std::vector<std::string>;

namespace {

bool says(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

}  // namespace

#if CUDART_VERSION >= 12060

namespace {

const names& members_of_sets() {
  static const names all = cupti::counter_list("cache,memory,compute").names;
  return all;
}

names chips_from_turing() {
  names chips = cupti::known_chips();
  std::erase_if(chips, [](const std::string& chip) {
    return std::ranges::count(names{"GM", "GP", "GV", "T1", "T2"}, chip.substr(0, 2)) > 0;
  });
  return chips;
}

bool may_lack(const std::string& chip, const std::string& name) {
  const bool integrated = std::ranges::count(names{"GA10B", "GB10B", "GB20B", "GB20C"}, chip) > 0;
  const bool half_known = chip == "GB20B" && CUDART_VERSION < 13000;
  return (integrated && name.starts_with("dram__")) || (half_known && name.starts_with("lts__"));
}

std::string refusal(const char* list, const names& chips) {
  try {
    cupti::require_counters(cupti::counter_list(list), chips);
  } catch (const tare::input_error& why) {
    return why.what();
  }
  return "";
}

}  // namespace

TEST_CASE("catalog: it knows the chips of its time") {
  names expected{"TU104", "GA100", "GA102", "GA10B", "AD102", "GH100"};
  if (CUDART_VERSION >= 12080) expected.insert(expected.end(), {"GB100", "GB202"});
  const names chips = chips_from_turing();
  for (const auto& chip : expected) CHECK_MESSAGE(std::ranges::count(chips, chip) == 1, chip);
}

TEST_CASE("catalog: every set is found, described and scheduled on every chip from Turing on") {
  for (const auto& chip : chips_from_turing()) {
    INFO(chip);
    cupti::counter_catalog catalog(chip);
    names found;
    for (const auto& name : members_of_sets()) {
      CHECK_MESSAGE(catalog.has(name) == !may_lack(chip, name), name);
      if (!catalog.has(name)) continue;
      CHECK_MESSAGE(!catalog.description(name).empty(), name);
      found.push_back(name);
    }
    CHECK(!catalog.schedule(found).empty());
  }
}

TEST_CASE("catalog: an explanation's counters are scheduled on every chip from Turing on") {
  namespace metric = tare::metric;
  // Ampere's consumer chips split the FMA pipe, and moved half precision into it. Blackwell counts
  // the host's memory elsewhere.
  const names of_some_chips{metric::fma_heavy.name, metric::fp16.name, metric::fp16_in_fma.name,
                            metric::host_sectors.name};
  for (const auto& chip : chips_from_turing()) {
    INFO(chip);
    cupti::counter_catalog catalog(chip);
    names found;
    for (const auto& name : tare::explain_metric_names()) {
      const bool optional = may_lack(chip, name) || std::ranges::count(of_some_chips, name) > 0;
      CHECK_MESSAGE((catalog.has(name) || optional), name);
      if (catalog.has(name)) found.push_back(name);
    }
    CHECK(!catalog.schedule(found).empty());
  }
}

TEST_CASE("catalog: every base has whole names") {
  for (const auto& chip : names{"TU104", "GA10B", "GH100", chips_from_turing().back()}) {
    const cupti::counter_catalog catalog(chip);
    for (const auto& base : catalog.bases()) {
      INFO(chip, " ", base);
      CHECK(!catalog.names_like(base).empty());
    }
  }
}

TEST_CASE("catalog: either spelling of a counter is scheduled on any chip, and so are both") {
  for (const auto& chip : chips_from_turing()) {
    if (may_lack(chip, "dram__")) continue;
    INFO(chip);
    names both;
    for (const std::string name :
         {"dram__sectors_read.sum", "dram__sectors_write.sum", "dram__bytes_read.sum.per_second",
          "dram__bytes_write.sum", "smsp__thread_inst_executed_per_inst_executed.ratio"}) {
      CHECK(cupti::other_spelling(name) != name);
      both.insert(both.end(), {name, cupti::other_spelling(name)});
    }
    CHECK(!cupti::counter_catalog(chip).schedule(both).empty());
  }
}

TEST_CASE("catalog: what a chip lacks is named, with the cause if it has no DRAM") {
  const auto absence = [](const char* chip, const names& asked) {
    return cupti::absence(cupti::counter_catalog(chip), asked);
  };
  CHECK(absence("GH100", members_of_sets()).empty());
  CHECK(absence("GA10B", cupti::counter_list("cache").names) ==
        "GA10B has no counter dram__sectors_read.sum: it shares the host's memory, and has no "
        "DRAM of its own.");
  CHECK(absence("TU104", {"a__b.sum", "dram__bytes.sum", "c__d.sum"}) ==
        "TU104 has no counter a__b.sum, c__d.sum.");
}

TEST_CASE("catalog: a name is refused only if every chip lacks it, and with the nearest first") {
  const char* const hopper_only = "sm__inst_executed_pipe_tensor_op_gmma.sum";
  CHECK(refusal(hopper_only, {"TU104", "GH100"}).empty());
  CHECK(says(refusal(hopper_only, {"TU104"}), "there is no counter"));
  CHECK(says(refusal("dram__bytes.sun", {"GH100"}), "are: dram__bytes.sum"));
  CHECK(says(refusal("dram__bytes", {"GH100"}), "dram__bytes.sum"));
  CHECK(says(refusal("lts__sector_hit_rate.pct", {"GH100"}), "are: lts__t_sector_hit_rate.pct"));
  // Some releases list first a chip that they then refuse.
  CHECK(says(refusal("dram__bytez.sum", cupti::known_chips()), "are: dram__bytes.sum"));
}

#else

TEST_CASE("catalog: counters name the release that they need") {
  try {
    tare::detail::counter_source::open();
    FAIL("counters were opened");
  } catch (const cupti::error& why) {
    CHECK(says(why.what(), "need CUDA 12.6 or later"));
  }
}

#endif

TEST_CASE("any driver or none: counters can be asked for, and the profiler records regions") {
  CHECK_NOTHROW(tare::counters("cache,dram__bytes.sum"));
  CHECK_NOTHROW(tare::explain());
  tare::profiler profiler;
  {
    const tare::region region("marked");
  }
  const std::string text = tare::report::profile_text(profiler.stop(), 0);  // nothing folded
  CHECK(says(text, "marked"));
  if (tare::count_gpus().count == 0) CHECK(says(text, "Only regions were recorded"));
}
