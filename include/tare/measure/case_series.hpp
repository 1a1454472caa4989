#pragma once

#include <memory>
#include <string>
#include <vector>

#include <tare/measure/dataset.hpp>
#include <tare/measure/device_hold.hpp>

namespace tare::detail {

/// What cases that run one after another share: the current device, one set of inputs, and in a
/// search, the buffers that hold them.
class case_series : public device_hold {
 public:
  [[nodiscard]] bool holds(const std::string& key) const { return data_ && data_->key() == key; }
  void drop_data() { data_.reset(); }

  /// What is kept under `key`, which is nothing yet unless the last case had that key too. An empty
  /// key keeps nothing, and gives null.
  kept_data* keep(const std::string& key) {
    if (kept_ && kept_->key != key) kept_.reset();
    if (!kept_ && !key.empty()) kept_ = std::make_unique<kept_data>(kept_data{key});
    return kept_.get();
  }

  dataset& data(const std::string& key, const std::vector<buffer_plan>& plans) {
    if (!holds(key)) data_ = std::make_shared<dataset>(key, plans);
    return *data_;
  }

 private:
  std::shared_ptr<dataset> data_;
  std::unique_ptr<kept_data> kept_;
};

}  // namespace tare::detail
