#pragma once

// The parts of a card that can bound a kernel, and which of them to name.

#include <algorithm>
#include <array>
#include <cstdint>

#include <tare/report/bounds/symptoms.hpp>

namespace tare::report::bounds {

/// A part of the card that has a peak rate.
struct unit {
  enum class kind : std::uint8_t { memory, on_chip_memory, arithmetic };

  explain_metric use;
  const char* name;
  kind is;
  const char* advice;
};

/// The use of `whole` takes in that of `part`, which is named if it has `least` of the whole's.
struct inclusion {
  explain_metric whole;
  explain_metric part;
  double least = threshold::leading_part;
};

// clang-format off
inline constexpr std::array units{
    unit{metric::dram, "DRAM", unit::kind::memory,
         "move fewer bytes: use narrower types, reuse data, or fuse kernels"},
    unit{metric::l2, "L2", unit::kind::memory, "reuse data in shared memory or registers"},
    unit{metric::atomics, "atomics in L2", unit::kind::memory, detail::atomics_remedy},
    unit{metric::l1, "L1", unit::kind::on_chip_memory,
         "reuse data in registers, and load it in wider pieces"},
    unit{metric::shared, "shared memory", unit::kind::on_chip_memory,
         "reuse data in registers, and load it in wider pieces"},
    unit{metric::constants, "the constant cache", unit::kind::on_chip_memory,
         "have a warp's threads read one address, or move the table to shared memory"},
    unit{metric::load_store, "the load/store pipe", unit::kind::on_chip_memory,
         "use fewer and wider loads, stores and shuffles"},
    unit{metric::issue, "instruction issue", unit::kind::arithmetic,
         "execute fewer instructions: simplify the arithmetic, unroll, or give a thread more elements"},
    unit{metric::fma, "the FP32 pipe", unit::kind::arithmetic,
         "do less arithmetic, or move it to half precision or the tensor cores"},
    unit{metric::fma_heavy, "the integer multiply pipe", unit::kind::arithmetic,
         "do fewer integer multiplications and divisions"},
    unit{metric::alu, "the integer and logic pipe", unit::kind::arithmetic,
         "do fewer integer, logic and comparison operations"},
    unit{metric::fp16, "the FP16 pipe", unit::kind::arithmetic,
         "do less arithmetic, or move it to the tensor cores"},
    unit{metric::fp16_in_fma, "the FP16 pipe", unit::kind::arithmetic,
         "do less arithmetic, or move it to the tensor cores"},
    unit{metric::fp64, "the FP64 pipe", unit::kind::arithmetic,
         "use float where it will do, and look for constants that lack an f"},
    unit{metric::special, "the special-function pipe", unit::kind::arithmetic,
         "use fewer transcendental functions, divisions and conversions"},
    unit{metric::tensor, "the tensor cores", unit::kind::arithmetic,
         "do fewer products, or use a narrower format"}};

inline constexpr std::array inclusions{
    inclusion{metric::l2, metric::dram, threshold::streaming},
    inclusion{metric::l1, metric::shared},
    inclusion{metric::issue, metric::fma},
    inclusion{metric::issue, metric::fma_heavy},
    inclusion{metric::issue, metric::alu},
    inclusion{metric::issue, metric::fp16},
    inclusion{metric::issue, metric::fp64},
    inclusion{metric::issue, metric::special},
    inclusion{metric::issue, metric::tensor},
    // Floats use both halves of the FMA pipe, and integers only the heavy one.
    inclusion{metric::fma_heavy, metric::fma},
    // Plain half-precision arithmetic runs on the FMA pipe and on the tensor cores' own.
    inclusion{metric::fma, metric::fp16_in_fma},
    inclusion{metric::tensor, metric::fp16_in_fma}};
// clang-format on

inline const unit& busiest_unit(const readings& seen) {
  return *std::ranges::max_element(units, {},
                                   [&](const unit& each) { return seen.share(each.use); });
}

/// The narrowest part of a unit that accounts for most of its use, or else the unit itself.
inline const unit& leading_part(const readings& seen, const unit& whole) {
  const unit* named = &whole;
  for (const unit* outer = nullptr; outer != named;) {
    outer = named;
    double most = 0;
    for (const inclusion& each : inclusions) {
      const double use = seen.share(each.part);
      if (each.whole != outer->use || use <= most || use < each.least * seen.share(each.whole))
        continue;
      named =
          &*std::ranges::find_if(units, [&](const unit& part) { return part.use == each.part; });
      most = use;
    }
  }
  return *named;
}

}  // namespace tare::report::bounds
