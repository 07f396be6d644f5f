#pragma once

#include "runtime/context_state.hpp"

#include <memory>
#include <mutex>
#include <vector>

namespace ocellus::detail {

/// Eight sizes to each doubling, so that blocks serve requests that vary a little.
std::size_t size_class(std::size_t bytes);

/// The smallest of the blocks that hold `capacity` and less than twice as much, or the end. Among
/// equals it is the one used last, which a cache may still hold.
template <class Block> auto tightest_fit(std::vector<Block>& idle, std::size_t capacity) {
    auto best = idle.end();
    for (auto block = idle.begin(); block != idle.end(); ++block) {
        const bool fits = block->capacity >= capacity && block->capacity / 2 < capacity;
        if (fits && (best == idle.end() || block->capacity <= best->capacity)) {
            best = block;
        }
    }
    return best;
}

/// A queue's device memory. A block that is handed back may be given out again at once, because
/// its next user runs after its last on the same in-order queue. Any thread may hand one back.
class Pool : public std::enable_shared_from_this<Pool> {
public:
    Pool(Context context, std::size_t limit_bytes);

    /// At least `bytes` bytes, until the last copy of the pointer is gone. Throws OutOfMemory.
    std::shared_ptr<_cl_mem> take(std::size_t bytes);

    /// Frees the idle blocks.
    void trim();
    /// Frees the idle blocks, and from now on each block that is handed back.
    void close();

    MemoryUse use() const;
    void reset_peak();

private:
    struct Block {
        cl::Buffer buffer;
        std::size_t capacity = 0;
    };

    /// The deleter of what take() returns.
    struct Lease {
        std::shared_ptr<Pool> pool;
        Block block;
        std::size_t bytes;

        void operator()(cl_mem /*memory*/) { pool->hand_back(std::move(block), bytes); }
    };
    friend bool is_sole_lease(const std::shared_ptr<void>& owner);

    Block take_idle(std::size_t capacity);
    Block create(std::size_t capacity);
    void free_idle_down_to(std::size_t held_bytes);
    void hand_back(Block block, std::size_t bytes);

    Context context_;
    std::size_t limit_bytes_;
    mutable std::mutex mutex_;
    std::vector<Block> idle_; ///< The longest idle first.
    bool keeps_idle_;
    MemoryUse use_;
    std::size_t greatest_use_ = 0; ///< Like use_.peak, but never reset.
};

} // namespace ocellus::detail
