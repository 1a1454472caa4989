#pragma once

#include <memory>

#include <tare/profile/profiler.hpp>
#include <tare/result/settings.hpp>
#include <tare/sampling/resident_case.hpp>

namespace tare {

/// For `settings::passes`: profiles one more run of the body into `case_result::profile`.
inline pass profile_pass(const profile_options& asked = {}) {
  return [asked](const resident_case& subject, case_result& result) {
    const auto warm_up = [&] {
      subject.reset();
      if (subject.device != nullptr) subject.device->kernels().empty(subject.device->stream());
      subject.wait();
    };
    profiler recording(
        {asked.tree, asked.launches, asked.cuda && subject.device != nullptr, warm_up});
    subject.run();
    result.profile = std::make_shared<const profile>(recording.stop());
    subject.wait();
  };
}

}  // namespace tare
