#pragma once

#include <ocellus/device.hpp>

namespace ocellus::detail {

/// select_device among `candidates`, with no look at the environment.
Device choose_device(const std::vector<Device>& candidates, std::string_view spec);

} // namespace ocellus::detail
