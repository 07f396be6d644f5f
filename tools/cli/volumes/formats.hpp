// The codecs behind stack.hpp.
#pragma once

#include "cli/volumes/stack.hpp"

namespace ocellus::cli {

Stack read_tiff_stack(const std::filesystem::path& file, Axes axes);
void write_tiff_stack(const std::filesystem::path& file, const Frame& frame, const float* values);

Stack read_nifti(const std::filesystem::path& file, Axes axes);
void write_nifti(const std::filesystem::path& file, const Frame& frame, const float* values);

/// A stack of that size with no values yet. Fails if it is empty or past a limit.
Stack stack_of(const std::filesystem::path& file, const std::array<std::uint64_t, 3>& sides,
               std::uint64_t channels, io::Element element);

/// How many bytes its values will take.
std::size_t value_bytes(const Stack& stack);

} // namespace ocellus::cli
