#pragma once

#include <tare/memory/async.hpp>
#include <tare/memory/bounce.hpp>
#include <tare/memory/host.hpp>
#include <tare/memory/pinned.hpp>
#include <tare/memory/policy.hpp>
#include <tare/memory/pooled.hpp>
#include <tare/memory/standard.hpp>
#include <tare/memory/uvm.hpp>
#include <tare/memory/uvm_prefetch.hpp>
#include <tare/memory/zero_copy.hpp>

namespace tare {

/// The five policies of the data-transfer study.
using study_policies = policies<standard, async, uvm, uvm_prefetch, uvm_prefetch_async>;

using all_policies = policies<standard, async, uvm, uvm_prefetch, uvm_prefetch_async, pinned,
                              pooled, bounce, zero_copy, host>;

}  // namespace tare
