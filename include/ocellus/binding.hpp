#pragma once

// What a binding needs to hand arrays to another language without work on the host. The Python
// package and the command use it. Like all of ocellus::detail, it is not part of the API.

#include <ocellus/octree.hpp>
#include <ocellus/queue.hpp>

#include <cstdint>

namespace ocellus::detail {

// Host memory for results. A queue lends it up to a limit, and past that these calls return null.
// Any thread may drop it, also after the queue is gone, and a forked child can still read it.

struct PinnedUse {
    std::size_t limit = 0;
    std::size_t in_use = 0;      ///< Lent, and not yet dropped.
    std::size_t held = 0;        ///< With the idle blocks. It does not grow past the limit.
    std::size_t allocations = 0; ///< How many blocks were ever pinned.
};

OCELLUS_API PinnedUse pinned_use(const Queue& queue);
/// The default is 1 GiB, or an eighth of the device's memory if that is less.
OCELLUS_API void set_pinned_limit(Queue& queue, std::size_t bytes);

/// Memory that the queue's downloads fill directly. It is not initialised.
OCELLUS_API std::shared_ptr<void> lend_host_memory(Queue& queue, std::size_t bytes);

/// Whether the host can take a buffer's own memory, as it can a CPU device's.
OCELLUS_API bool shares_buffers(const Queue& queue);
/// Waits, and gives the host the memory of a buffer that nothing will use again.
OCELLUS_API std::shared_ptr<void> hand_to_host(Queue& queue, const Buffer<std::uint8_t>& buffer);
/// The same for a buffer that operations go on reading. The limit does not apply.
OCELLUS_API std::shared_ptr<void> show_to_host(Queue& queue, const Buffer<std::uint8_t>& buffer);

// Searches whose results need not fit on the device.

struct BatchOptions {
    /// The most neighbours on the device at once. A single query with more is a batch by itself.
    int batch_size = 1 << 24;
    /// A result of more neighbours is refused before room is made for it. 0 sets no limit.
    int max_total = 0;
};
OCELLUS_API OptionTable option_table(BatchOptions& options);

/// Neighbors or RadiusNeighbors in host memory.
struct HostNeighbors {
    std::vector<std::int64_t> offsets; ///< Of a radius search only, as is `counts`.
    std::vector<std::int32_t> indices;
    std::vector<float> distances;
    std::vector<std::int32_t> counts;
};

/// The whole result of k_nearest, found in batches so that it need not fit on the device. Waits.
OCELLUS_API HostNeighbors k_nearest_to_host(Queue& queue, const Octree& tree,
                                            const PointsView& queries,
                                            const NearestOptions& options = {},
                                            const BatchOptions& batches = {});

/// The same for radius_search.
OCELLUS_API HostNeighbors radius_search_to_host(Queue& queue, const Octree& tree,
                                                const PointsView& queries,
                                                const RadiusOptions& options,
                                                const BatchOptions& batches = {});

// Conversions on the device. None waits. A double is held as its bits, and a distance is zero,
// infinite or a normal float.

/// If the distances `are_roots` of whole numbers, those below 4096 become the correctly rounded
/// roots of the nearest such numbers.
OCELLUS_API Buffer<std::uint64_t> widen_distances(Queue& queue, const Buffer<float>& distances,
                                                  bool are_roots);

/// Each value plus `offset`.
OCELLUS_API Buffer<std::int64_t> widen_integers(Queue& queue, const Buffer<std::int32_t>& values,
                                                int offset);

struct WideNeighbors {
    Buffer<std::uint64_t> distances;
    Buffer<std::int64_t> indices;
};

/// Neighbours at `bound` or beyond get an infinite distance and the index `missing`.
OCELLUS_API WideNeighbors widen_neighbors(Queue& queue, const Buffer<float>& distances,
                                          const Buffer<std::int32_t>& indices, double bound,
                                          int missing);

/// Flat indices into slices of `slice` as `axes` planes: the last one to three of z, y and x.
/// A negative index is -1 in all.
OCELLUS_API Buffer<std::int32_t> split_indices(Queue& queue, const Buffer<std::int32_t>& indices,
                                               Size slice, int axes);

/// Of pictures that follow each other in a buffer.
struct ChannelLayout {
    std::size_t pixels = 0; ///< Of each picture.
    int channels = 1;
    int channel_bytes = 1; ///< 1, 2 or 4.
    bool is_planar = false;
};

/// Planar pictures as interleaved ones, or interleaved ones as planar.
OCELLUS_API Buffer<std::uint8_t> switch_layout(Queue& queue, const Buffer<std::uint8_t>& pictures,
                                               const ChannelLayout& layout);

} // namespace ocellus::detail
