#include "runtime/pool.hpp"

#include "runtime/huge_pages.hpp"
#include "runtime/operation.hpp"

#include <algorithm>

namespace ocellus::detail {
namespace {

constexpr std::size_t kMebibyte = std::size_t{1} << 20;

// The pool holds at most this many times its greatest use, plus the allowance. That is enough for
// the stages of one frame to keep their own blocks, and bounds a stream of changing sizes.
constexpr std::size_t kHoldFactor = 3;
constexpr std::size_t kHoldAllowance = 32 * kMebibyte;

std::string mebibytes(std::size_t bytes) {
    return std::to_string(ceil_div(bytes, kMebibyte)) + " MiB";
}

} // namespace

std::size_t size_class(std::size_t bytes) {
    std::size_t step = 256;
    while (step < bytes / 16) {
        step *= 2;
    }
    return round_up(bytes, step);
}

Pool::Pool(Context context, std::size_t limit_bytes)
    : context_(std::move(context)),
      limit_bytes_(limit_bytes != 0 ? limit_bytes : context_.device().memory_bytes),
      keeps_idle_(!context_.state().tuning.checked) {}

std::shared_ptr<_cl_mem> Pool::take(std::size_t bytes) {
    const DeviceTuning& tuning = context_.state().tuning;
    if (bytes > tuning.max_allocation_bytes) {
        throw OutOfMemory("out of device memory: " + mebibytes(bytes) +
                          " are needed in one piece, and " + context_.device().name + " allows " +
                          mebibytes(tuning.max_allocation_bytes));
    }
    const std::size_t capacity =
        tuning.checked ? bytes : std::min(size_class(bytes), tuning.max_allocation_bytes);
    Block block;
    {
        const std::lock_guard lock(mutex_);
        block = take_idle(capacity);
        if (block.capacity == 0) {
            block = create(capacity);
        }
        use_.in_use += bytes;
        use_.peak = std::max(use_.peak, use_.in_use);
        greatest_use_ = std::max(greatest_use_, use_.in_use);
    }
    cl_mem memory = block.buffer();
    return {memory, Lease{shared_from_this(), std::move(block), bytes}};
}

bool is_sole_lease(const std::shared_ptr<void>& owner) {
    return owner.use_count() == 1 && std::get_deleter<Pool::Lease>(owner) != nullptr;
}

Pool::Block Pool::take_idle(std::size_t capacity) {
    const auto best = tightest_fit(idle_, capacity);
    if (best == idle_.end()) {
        return {};
    }
    Block block = std::move(*best);
    idle_.erase(best);
    return block;
}

Pool::Block Pool::create(std::size_t capacity) {
    const std::size_t busiest = std::max(greatest_use_, use_.in_use + capacity);
    const std::size_t room = std::min(limit_bytes_, kHoldFactor * busiest + kHoldAllowance);
    free_idle_down_to(room - std::min(room, capacity));
    if (use_.held + capacity > limit_bytes_) {
        throw OutOfMemory("out of device memory on " + context_.device().name + ": " +
                          mebibytes(capacity) + " more are needed, with " + mebibytes(use_.held) +
                          " of " + mebibytes(limit_bytes_) + " in use");
    }
    // Such memory maps without a copy. On a CPU it is also claimed now, where a failure is
    // reported, and not at the first launch.
    const cl_mem_flags place = context_.device().shares_host_memory ? CL_MEM_ALLOC_HOST_PTR : 0;
    cl_int status = CL_SUCCESS;
    const auto attempt = [&] {
        return cl::Buffer(context_.state().cl_context, CL_MEM_READ_WRITE | place, capacity, nullptr,
                          &status);
    };
    cl::Buffer buffer;
    if (context_.device().type == DeviceType::Cpu) {
        buffer = buffer_in_huge_pages(context_.state().cl_context, capacity, use_.allocations);
    }
    if (buffer() == nullptr) {
        buffer = attempt();
    }
    if (status != CL_SUCCESS) {
        free_idle_down_to(0);
        buffer = attempt();
    }
    check(status == CL_OUT_OF_RESOURCES ? CL_MEM_OBJECT_ALLOCATION_FAILURE : status,
          "allocating " + mebibytes(capacity), context_.device());
    if (context_.state().tuning.checked) {
        clRetainMemObject(buffer()); // never freed; see DeviceTuning::checked
    }
    use_.held += capacity;
    ++use_.allocations;
    return {std::move(buffer), capacity};
}

void Pool::free_idle_down_to(std::size_t held_bytes) {
    auto kept = idle_.begin();
    for (; kept != idle_.end() && use_.held > held_bytes; ++kept) {
        use_.held -= kept->capacity;
    }
    idle_.erase(idle_.begin(), kept);
}

void Pool::hand_back(Block block, std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    use_.in_use -= bytes;
    if (keeps_idle_) {
        idle_.push_back(std::move(block));
    } else {
        use_.held -= block.capacity;
    }
}

void Pool::trim() {
    const std::lock_guard lock(mutex_);
    free_idle_down_to(0);
}

void Pool::close() {
    const std::lock_guard lock(mutex_);
    keeps_idle_ = false;
    free_idle_down_to(0);
}

MemoryUse Pool::use() const {
    const std::lock_guard lock(mutex_);
    return use_;
}

void Pool::reset_peak() {
    const std::lock_guard lock(mutex_);
    use_.peak = use_.in_use;
}

} // namespace ocellus::detail
