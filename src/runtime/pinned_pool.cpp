#include "runtime/pinned_pool.hpp"

#include "runtime/fork_copy.hpp"
#include "runtime/operation.hpp"
#include "runtime/pool.hpp"

#include <optional>

namespace ocellus::detail {

/// Room that is reserved, and the memory that fills it.
struct PinnedPool::Loan {
    Loan(std::shared_ptr<PinnedPool> lender, Block reserved)
        : pool(std::move(lender)), block(std::move(reserved)) {}
    ~Loan() {
        const bool is_reusable = fork_copy.has_value();
        fork_copy.reset();
        pool->hand_back(std::move(block), is_reusable);
    }
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;

    std::shared_ptr<PinnedPool> pool;
    Block block;
    std::optional<ForkCopy> fork_copy; ///< Only the pool's own blocks have one.
};

PinnedPool::PinnedPool(const Device& device) {
    use_.limit = std::min<std::size_t>(std::size_t{1} << 30, device.memory_bytes / 8);
}

std::shared_ptr<void> PinnedPool::take(std::size_t bytes, const Pin& pin) {
    if (bytes == 0 || bytes > use().limit) {
        return nullptr;
    }
    const std::size_t capacity = round_up(size_class(bytes), ForkCopy::kAlignment);
    Block idle = take_idle(capacity);
    if (!idle.memory && !reserve(capacity)) {
        return nullptr;
    }
    const auto loan = std::make_shared<Loan>(shared_from_this(),
                                             idle.memory ? std::move(idle) : Block{{}, capacity});
    Block& block = loan->block;
    const bool is_new = !block.memory;
    if (is_new) {
        std::size_t room = capacity + ForkCopy::kAlignment;
        const std::shared_ptr<void> pinned = pin(room);
        void* start = pinned.get();
        block.memory = {pinned, std::align(ForkCopy::kAlignment, capacity, start, room)};
    }
    loan->fork_copy.emplace(block.memory.get(), round_up(bytes, ForkCopy::kAlignment));
    const auto* start = static_cast<const char*>(block.memory.get());
    const std::lock_guard lock(mutex_);
    lent_.emplace(start, start + block.capacity);
    use_.allocations += is_new ? 1 : 0;
    return {loan, block.memory.get()};
}

std::shared_ptr<void> PinnedPool::admit(std::size_t bytes, const Map& map) {
    if (!reserve(bytes)) {
        return nullptr;
    }
    const auto loan = std::make_shared<Loan>(shared_from_this(), Block{{}, bytes});
    loan->block.memory = map();
    return {loan, loan->block.memory.get()};
}

bool PinnedPool::holds(const void* start, std::size_t bytes) const {
    const auto* first = static_cast<const char*>(start);
    const std::lock_guard lock(mutex_);
    const auto next = lent_.upper_bound(first);
    return next != lent_.begin() && std::less_equal<>()(first + bytes, std::prev(next)->second);
}

PinnedPool::Block PinnedPool::take_idle(std::size_t capacity) {
    const std::lock_guard lock(mutex_);
    const auto best = tightest_fit(idle_, capacity);
    if (best == idle_.end()) {
        return {};
    }
    Block block = std::move(*best);
    idle_.erase(best);
    use_.in_use += block.capacity;
    return block;
}

bool PinnedPool::reserve(std::size_t capacity) {
    const std::lock_guard lock(mutex_);
    if (use_.in_use + capacity > use_.limit) {
        return false;
    }
    free_idle_down_to(use_.limit - capacity);
    use_.in_use += capacity;
    use_.held += capacity;
    return true;
}

void PinnedPool::free_idle_down_to(std::size_t held_bytes) {
    auto kept = idle_.begin();
    for (; kept != idle_.end() && use_.held > held_bytes; ++kept) {
        use_.held -= kept->capacity;
    }
    idle_.erase(idle_.begin(), kept);
}

void PinnedPool::hand_back(Block block, bool is_reusable) {
    const std::lock_guard lock(mutex_);
    lent_.erase(static_cast<const char*>(block.memory.get()));
    use_.in_use -= block.capacity;
    if (is_reusable) {
        idle_.push_back(std::move(block));
        free_idle_down_to(use_.limit);
    } else {
        use_.held -= block.capacity;
    }
}

void PinnedPool::set_limit(std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    use_.limit = bytes;
    free_idle_down_to(bytes);
}

void PinnedPool::trim() {
    const std::lock_guard lock(mutex_);
    free_idle_down_to(0);
}

PinnedUse PinnedPool::use() const {
    const std::lock_guard lock(mutex_);
    return use_;
}

} // namespace ocellus::detail
