#pragma once

// Checks a matrix product in time proportional to the size of its matrices.
//
// After Freivalds: for any weights w, (A B) w = A (B w), and the right side is cheap. Each row of C
// is cut into up to 16 bands, and each band's weighted sum is compared with what it should be. The
// weights are random, so wrong elements do not cancel. A band that is off by more than rounding
// explains is computed again element by element, and only that can fail the case.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <tare/cuda/random.hpp>
#include <tare/measure/workload.hpp>
#include <tare/workloads/gemm/reference.hpp>

namespace tare::workloads::detail {

/// The error allowed in one element, for inputs drawn from [-1, 1). Each of `inner` additions
/// rounds a sum of about sqrt(inner) / 3, and the roundings add up as a random walk, to about
/// `inner` / 20 epsilons. This is 40 times that, with room for the last few operations. TF32 is
/// off by more up to an `inner` of some 100,000.
inline double gemm_tolerance(std::size_t inner) {
  return 2 * static_cast<double>(inner + 4) * epsilon;
}

class gemm_check {
 public:
  gemm_check(gemm_extents size, const float* a, const float* b, changed<float> c)
      : size_(size),
        a_(a),
        b_(b),
        c_(c),
        band_width_(std::max(ceil_div(size.columns, most_bands), narrowest_band)),
        bands_(ceil_div(size.columns, band_width_)),
        weights_(size.columns) {
    for (std::size_t column = 0; column < size.columns; ++column) {
      const auto drawn = random_real<float>(weight_seed, column);
      weights_[column] = drawn + std::copysign(1.0F, drawn);  // none is near 0
    }
  }

  /// Fails the case at a wrong element.
  void run() const {
    // A band's rounding errors add up as a random walk too; this is five standard deviations.
    const double suspicious =
        gemm_tolerance(size_.inner) * std::sqrt(static_cast<double>(band_width_)) / 5;
    const std::vector<double> b_sums = band_sums_of_b();
    for_each_sum({size_.rows, bands_, size_.inner}, a_, b_sums.data(),
                 [&](std::size_t row, std::size_t band, double sum) {
                   const double expected = gemm_result(sum, band_sum(c_.before.data(), row, band));
                   const double actual = band_sum(c_.after.data(), row, band);
                   if (!is_near(expected, actual, {suspicious})) check_elements(row, band);
                 });
  }

 private:
  /// More bands find smaller errors, and take longer. With these, one element is found once it is
  /// off by five tolerances in a row of 8192.
  static constexpr std::size_t most_bands = 16;
  static constexpr std::size_t narrowest_band = 32;
  static constexpr std::uint64_t weight_seed = 0x67656d6d;  // no input is drawn from it

  [[nodiscard]] std::size_t band_end(std::size_t band) const {
    return std::min((band + 1) * band_width_, size_.columns);
  }

  [[nodiscard]] double band_sum(const float* matrix, std::size_t row, std::size_t band) const {
    double sum = 0;
    for (std::size_t column = band * band_width_; column < band_end(band); ++column) {
      sum += double{weights_[column]} * matrix[row * size_.columns + column];
    }
    return sum;
  }

  [[nodiscard]] std::vector<double> band_sums_of_b() const {
    std::vector<double> sums(size_.inner * bands_);
    parallel_for(sums.size(), terms_per_thread / band_width_,
                 [&](std::size_t at, std::size_t last) {
                   for (; at < last; ++at) sums[at] = band_sum(b_, at / bands_, at % bands_);
                 });
    return sums;
  }

  void check_elements(std::size_t row, std::size_t band) const {
    const tolerance allowed{gemm_tolerance(size_.inner)};
    for (std::size_t left = band * band_width_; left < band_end(band); left += patch_columns) {
      sum_patch({row + 1, size_.columns, size_.inner}, a_, b_, row, left,
                [&](std::size_t, std::size_t column, double sum) {
                  const std::size_t index = row * size_.columns + column;
                  expect_near("C", index, gemm_result(sum, c_.before[index]), c_.after[index],
                              allowed);
                });
    }
  }

  gemm_extents size_;
  const float* a_;
  const float* b_;
  changed<float> c_;
  std::size_t band_width_;
  std::size_t bands_;
  std::vector<float> weights_;
};

}  // namespace tare::workloads::detail
