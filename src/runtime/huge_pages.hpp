#pragma once

#include "runtime/opencl.hpp"

namespace ocellus::detail {

/// For a CPU device: a buffer in huge pages, with which scattered reads of a large block do not
/// wait for the page tables. Null if the block is small, or the system has no such pages to give.
/// `serial` numbers the caller's buffers.
cl::Buffer buffer_in_huge_pages(const cl::Context& context, std::size_t bytes, std::size_t serial);

} // namespace ocellus::detail
