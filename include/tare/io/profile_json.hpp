#pragma once

#include <memory>

#include <tare/io/json.hpp>
#include <tare/result/case_result.hpp>

namespace tare::io {

template <>
struct codec<std::shared_ptr<const profile>> {
  static json write(const std::shared_ptr<const profile>& /*recorded*/) { return {}; }
  static void read(const json& /*from*/, std::shared_ptr<const profile>& /*recorded*/) {}
};

}  // namespace tare::io
