#pragma once

#include "runtime/operation.hpp"

namespace ocellus::detail {

/// A download that is enqueued now and taken later, so that the host need not stop for it. The
/// queue keeps pinned memory under `key`, which serves one download at a time.
template <class T> class EarlyDownload {
public:
    EarlyDownload(Queue& queue, const BufferView<T>& from, std::string_view key)
        : size_(from.size()) {
        auto kept = std::static_pointer_cast<PinnedImage<T>>(table_slot(queue, key));
        if (!kept || kept->size().area() < size_) {
            kept = std::make_shared<PinnedImage<T>>(queue.pinned<T>({static_cast<int>(size_), 1}));
            table_slot(queue, key) = kept;
        }
        values_ = *kept;
        done_ = queue.download_async(from, values_);
    }

    /// Waits, unless a later wait has passed it already.
    std::vector<T> take() const {
        done_.wait();
        return {values_.data(), values_.data() + size_};
    }

private:
    std::size_t size_;
    PinnedImage<T> values_;
    Event done_;
};

} // namespace ocellus::detail
