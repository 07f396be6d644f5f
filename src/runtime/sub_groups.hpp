// Which sub-groups kernels may use. A device gets them only where their width can be fixed for a
// whole program. All others keep to local memory.
#pragma once

#include "runtime/capabilities.hpp"
#include "runtime/tuning.hpp"

#include <optional>

namespace ocellus::detail {

/// OCELLUS_SUB_GROUP_SIZE. Throws InvalidArgument if it is not understood.
std::optional<int> forced_sub_group_size();

/// Throws InvalidArgument if the device lacks the `forced` size.
SubGroups choose_sub_groups(const Device& device, const Capabilities& capabilities,
                            std::optional<int> forced);

/// Whether cl/runtime/collectives_check.cl builds and passes with the queue's tuning.
bool collectives_work(Queue& queue);

/// Takes a new context's sub-groups away unless they pass that check at each width in use.
/// Throws DeviceError instead if they were forced.
void confirm_sub_groups(const Context& context);

} // namespace ocellus::detail
