#pragma once

// A quick test of each family against a scene whose truth is known. The scenes are made with whole
// numbers alone, so that they, and therefore the digests, are the same on every machine.

#include <ocellus/queue.hpp>

#include <array>

namespace ocellus::self_test {

struct Trial {
    Size size{160, 120}; ///< At least 96x72.
    std::uint32_t seed = 1;
};

struct Family {
    const char* name;
    /// A digest of the labels, masks and indices. Throws Error if they contradict the truth.
    std::uint32_t (*run)(Queue& queue, const Trial& trial);
    /// Calls the operations in their usual variants, so that the driver compiles their kernels.
    void (*rehearse)(Queue& queue);
};

extern const std::array<Family, 8> kFamilies;

} // namespace ocellus::self_test
