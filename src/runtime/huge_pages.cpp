#include "runtime/huge_pages.hpp"

#ifdef __linux__
#include <sys/mman.h>

#include <cstdlib>
#endif

namespace ocellus::detail {

#ifdef __linux__

cl::Buffer buffer_in_huge_pages(const cl::Context& context, std::size_t bytes, std::size_t serial) {
    constexpr std::size_t kHugePage = std::size_t{2} << 20;
    // Buffers that all started at a page's edge would compete for the same sets of the caches.
    const std::size_t stagger = serial % 16 * 4096;
    void* block = nullptr;
    if (bytes < 2 * kHugePage || posix_memalign(&block, kHugePage, stagger + bytes) != 0) {
        return {};
    }
    madvise(block, stagger + bytes, MADV_HUGEPAGE);
    cl_int status = CL_SUCCESS;
    cl::Buffer buffer(context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes,
                      static_cast<char*>(block) + stagger, &status);
    const auto release = [](cl_mem, void* memory) { std::free(memory); };
    if (status != CL_SUCCESS || buffer.setDestructorCallback(release, block) != CL_SUCCESS) {
        buffer = cl::Buffer();
        std::free(block);
    }
    return buffer;
}

#else

cl::Buffer buffer_in_huge_pages(const cl::Context&, std::size_t, std::size_t) {
    return {};
}

#endif

} // namespace ocellus::detail
