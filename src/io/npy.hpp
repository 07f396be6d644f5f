#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

namespace ocellus::io::detail {

/// The shape in an .npy file's header, so that it can be judged before the values are read. The
/// product of the extents is within kMaxFileBytes.
std::vector<std::size_t> read_npy_shape(const std::filesystem::path& file);

} // namespace ocellus::io::detail
