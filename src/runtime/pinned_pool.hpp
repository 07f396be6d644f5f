#pragma once

#include <ocellus/binding.hpp>

#include <functional>
#include <map>
#include <mutex>
#include <vector>

namespace ocellus::detail {

/// The host memory that a queue lends for results. Pinning costs far more than a transfer, so
/// blocks are kept for the next result. Any thread may hand one back.
class PinnedPool : public std::enable_shared_from_this<PinnedPool> {
public:
    using Pin = std::function<std::shared_ptr<void>(std::size_t bytes)>;
    using Map = std::function<std::shared_ptr<void>()>;

    explicit PinnedPool(const Device& device);

    /// A block of at least `bytes`, or null if there is no room for one.
    std::shared_ptr<void> take(std::size_t bytes, const Pin& pin);
    /// Counts the memory that `map` returns against the limit. Null if there is no room for it.
    std::shared_ptr<void> admit(std::size_t bytes, const Map& map);

    /// Whether the bytes lie within a block that is lent.
    bool holds(const void* start, std::size_t bytes) const;

    void set_limit(std::size_t bytes);
    /// Frees the idle blocks.
    void trim();
    PinnedUse use() const;

private:
    struct Block {
        std::shared_ptr<void> memory;
        std::size_t capacity = 0;
    };
    struct Loan;

    Block take_idle(std::size_t capacity);
    bool reserve(std::size_t capacity);
    void free_idle_down_to(std::size_t held_bytes);
    void hand_back(Block block, bool is_reusable);

    mutable std::mutex mutex_;
    std::vector<Block> idle_;                 ///< The longest idle first.
    std::map<const char*, const char*> lent_; ///< Where each block starts and ends.
    PinnedUse use_;
};

} // namespace ocellus::detail
