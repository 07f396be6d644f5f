// What ImageJ, OME and tifffile say of a stack in the description of its first page.
#pragma once

#include "cli/volumes/stack.hpp"

namespace ocellus::cli {

struct StackDescription {
    /// How many pages lie along each axis. If all are 1, it does not say.
    std::uint64_t slices = 1;
    std::uint64_t channels = 1;
    std::uint64_t times = 1;
    /// The channels of a slice are consecutive pages; otherwise the slices of a channel are.
    bool channels_first = true;
    /// Where only the first page has tags, the others follow its pixels.
    bool may_be_contiguous = false;
    std::array<std::optional<double>, 3> spacing;
    std::string unit;

    std::uint64_t pages() const { return slices * channels * times; }
};

/// `resolution` is the page's, in pixels for each unit along x and y, and `samples` its channels.
StackDescription describe_stack(const std::filesystem::path& file, const std::string& text,
                                const std::array<std::optional<float>, 2>& resolution, int samples);

} // namespace ocellus::cli
