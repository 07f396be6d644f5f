// Stereo matching as docs/methods/stereo.md describes it, a cell at a time.
#pragma once

#include <ocellus/host_image.hpp>
#include <ocellus/stereo.hpp>

namespace ocellus::test {

HostImage<float> match_plainly(const HostImage<std::uint8_t>& left,
                               const HostImage<std::uint8_t>& right, const StereoOptions& options);

} // namespace ocellus::test
