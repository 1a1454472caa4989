#pragma once

// Which optional members a workload has, by name alone. Each is then called as documented, so that
// one with the wrong parameters fails to compile and is never silently left out.

#include <type_traits>

#include <tare/support/concepts.hpp>

namespace tare::detail {

struct member_names {
  int prepare, prepare_device, buffers, work, set_up, reference, verify, values;
};

/// A name that `W` has too is ambiguous here, even if it is overloaded or a template there.
template <object W>
struct with_member_names : std::conditional_t<std::is_final_v<W>, std::false_type, W>,
                           member_names {};

/// The type of `&W::name` where the name is that of data, such as a sparse matrix's `values`.
template <class Address>
concept data_address = std::is_member_object_pointer_v<Address> ||
                       (std::is_pointer_v<Address> && object<std::remove_pointer_t<Address>>);

#define TARE_DETAIL_DECLARES(member) \
  template <class W>                                                             \
  concept declares_##member =                                                    \
      (requires { &W::member; } || !requires { &with_member_names<W>::member; }) && \
      !requires { { &W::member } -> data_address; }

TARE_DETAIL_DECLARES(prepare);
TARE_DETAIL_DECLARES(prepare_device);
TARE_DETAIL_DECLARES(buffers);
TARE_DETAIL_DECLARES(work);
TARE_DETAIL_DECLARES(set_up);
TARE_DETAIL_DECLARES(reference);
TARE_DETAIL_DECLARES(verify);
TARE_DETAIL_DECLARES(values);

#undef TARE_DETAIL_DECLARES

}  // namespace tare::detail
