// Moving bytes: to and from the host, and within the device.

#include "runtime/operation.hpp"
#include "runtime/queue_state.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace ocellus {
namespace {

namespace cl = detail::cl;
using detail::DeviceRows;
using detail::HostRows;
using detail::QueueState;
using detail::StagingSlot;

/// A staged transfer has about four pieces or more, so that copying one on the host overlaps
/// sending another. Each has a fixed cost of some 50 microseconds.
constexpr std::size_t kLeastPieceBytes = std::size_t{2} << 20;
constexpr std::size_t kMostPieceBytes = std::size_t{8} << 20;
/// Up to here a read costs less than a mapping.
constexpr std::size_t kDirectReadBytes = 4096;

using Triple = std::array<std::size_t, 3>;

bool is_empty(const DeviceRows& view) {
    return view.rows == 0 || view.row_bytes == 0;
}

bool is_packed(const DeviceRows& view) {
    return view.rows == 1 || view.pitch == view.row_bytes;
}

std::size_t span_bytes(const DeviceRows& view) {
    return (view.rows - 1) * view.pitch + view.row_bytes;
}

Triple origin_of(const DeviceRows& view) {
    return {view.offset % view.pitch, view.offset / view.pitch, 0};
}

template <class From, class To>
void require_same_extent(std::string_view action, const From& from, const To& to) {
    if (from.rows != to.rows || from.row_bytes != to.row_bytes) {
        const auto extent = [](const auto& side) {
            return std::to_string(side.rows) + " rows of " + std::to_string(side.row_bytes) +
                   " bytes";
        };
        detail::refuse(action, "the source has " + extent(from) + ", and the target " + extent(to));
    }
}

template <class Void> void require_valid(std::string_view action, const HostRows<Void>& host) {
    detail::require(host.data != nullptr, action, "the host pointer is null");
    detail::require(host.rows == 1 || host.stride >= host.row_bytes, action,
                    "the host image's stride is less than a row; it counts bytes");
}

detail::HostCopy host_copy(const void* from, std::size_t from_stride, void* to,
                           std::size_t to_stride, const DeviceRows& extent) {
    return {from, from_stride, to, to_stride, extent.row_bytes, extent.rows};
}

/// Enqueues a write from packed host rows.
cl::Event enqueue_write(QueueState& state, const void* from, const DeviceRows& to) {
    const cl::Buffer buffer(to.memory, true);
    cl::Event event;
    state.check(is_packed(to)
                    ? state.queue.enqueueWriteBuffer(buffer, CL_FALSE, to.offset, span_bytes(to),
                                                     from, nullptr, &event)
                    : state.queue.enqueueWriteBufferRect(buffer, CL_FALSE, origin_of(to), Triple{},
                                                         {to.row_bytes, to.rows, 1}, to.pitch, 0,
                                                         to.row_bytes, 0, from, nullptr, &event),
                "an upload");
    state.profiler.record("upload", event);
    state.check(state.queue.flush(), "an upload");
    return event;
}

/// Enqueues a read into packed host rows.
cl::Event enqueue_read(QueueState& state, const DeviceRows& from, void* to) {
    const cl::Buffer buffer(from.memory, true);
    cl::Event event;
    state.check(is_packed(from)
                    ? state.queue.enqueueReadBuffer(buffer, CL_FALSE, from.offset, span_bytes(from),
                                                    to, nullptr, &event)
                    : state.queue.enqueueReadBufferRect(buffer, CL_FALSE, origin_of(from), Triple{},
                                                        {from.row_bytes, from.rows, 1}, from.pitch,
                                                        0, from.row_bytes, 0, to, nullptr, &event),
                "a download");
    state.profiler.record("download", event);
    state.check(state.queue.flush(), "a download");
    return event;
}

/// Waits, and maps the bytes until the last copy of the pointer is gone.
std::shared_ptr<void> map_range(QueueState& state, const cl::Buffer& buffer, std::size_t offset,
                                std::size_t bytes, cl_map_flags access) {
    cl_int status = CL_SUCCESS;
    void* mapped = state.queue.enqueueMapBuffer(buffer, CL_TRUE, access, offset, bytes, nullptr,
                                                nullptr, &status);
    state.check(status, "mapping memory");
    return {mapped,
            [queue = state.queue, lifetime = std::weak_ptr(state.lifetime), buffer](void* pointer) {
                queue.enqueueUnmapMemObject(buffer, pointer);
                // Intel's CPU runtime crashes if the process exits while this is still running.
                lifetime.expired() ? queue.finish() : queue.flush();
            }};
}

std::shared_ptr<void> map_view(QueueState& state, const DeviceRows& view, cl_map_flags access) {
    return map_range(state, cl::Buffer(view.memory, true), view.offset, span_bytes(view), access);
}

/// A mapping takes in the gaps between the rows, which may be those of another mapped region.
bool can_map(const Queue& queue, const DeviceRows& view) {
    return is_packed(view) || detail::tuning(queue).maps_may_overlap;
}

/// Stands in for a mapping: waits for a copy of the rows alone, which goes back with the pointer.
std::shared_ptr<void> borrow_rows(QueueState& state, const DeviceRows& view) {
    const cl::Buffer buffer(view.memory, true);
    const Triple extent{view.row_bytes, view.rows, 1};
    const auto copy = std::make_shared<std::vector<char>>(span_bytes(view));
    state.check(state.queue.enqueueReadBufferRect(buffer, CL_TRUE, origin_of(view), Triple{},
                                                  extent, view.pitch, 0, view.pitch, 0,
                                                  copy->data()),
                "mapping memory");
    return {copy->data(), [queue = state.queue, buffer, view, extent, copy](void* rows) {
                queue.enqueueWriteBufferRect(buffer, CL_TRUE, origin_of(view), Triple{}, extent,
                                             view.pitch, 0, view.pitch, 0, rows);
            }};
}

std::shared_ptr<void> allocate_pinned(QueueState& state, std::size_t bytes) {
    cl_int status = CL_SUCCESS;
    const cl::Buffer buffer(state.context.state().cl_context,
                            CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, nullptr, &status);
    state.check(status, "allocating pinned memory");
    return map_range(state, buffer, 0, bytes, CL_MAP_READ | CL_MAP_WRITE);
}

/// A part of a transfer that fits a staging slot.
struct Piece {
    DeviceRows device;
    std::size_t host_offset;
};

std::vector<Piece> cut_into_pieces(const DeviceRows& view, std::size_t host_stride) {
    const std::size_t quarter = view.rows > 1 ? detail::ceil_div(view.rows, 4) * view.row_bytes
                                              : detail::ceil_div(view.row_bytes, 4);
    const std::size_t most = std::clamp(quarter, kLeastPieceBytes, kMostPieceBytes);
    const std::size_t row_step = std::max<std::size_t>(most / view.row_bytes, 1);
    std::vector<Piece> pieces;
    for (std::size_t row = 0; row < view.rows; row += row_step) {
        for (std::size_t byte = 0; byte < view.row_bytes; byte += most) {
            pieces.push_back(
                {{view.memory, view.offset + row * view.pitch + byte, view.pitch,
                  std::min(most, view.row_bytes - byte), std::min(row_step, view.rows - row)},
                 row * host_stride + byte});
        }
    }
    return pieces;
}

/// The next slot in turn, once its last transfer is done, with room for `piece`.
StagingSlot& free_slot(QueueState& state, const DeviceRows& piece) {
    StagingSlot& slot = state.staging[state.next_staging++ % state.staging.size()];
    if (slot.last_use() != nullptr) {
        state.check(std::exchange(slot.last_use, {}).wait(), "a transfer");
    }
    const std::size_t bytes = detail::round_up(piece.rows * piece.row_bytes, std::size_t{1} << 20);
    if (slot.bytes < bytes) {
        slot.memory = allocate_pinned(state, bytes);
        slot.bytes = bytes;
    }
    return slot;
}

void write_staged(QueueState& state, const HostRows<const void>& from, const DeviceRows& to) {
    for (const Piece& piece : cut_into_pieces(to, from.stride)) {
        StagingSlot& slot = free_slot(state, piece.device);
        state.copier.run(host_copy(static_cast<const char*>(from.data) + piece.host_offset,
                                   from.stride, slot.memory.get(), piece.device.row_bytes,
                                   piece.device));
        slot.last_use = enqueue_write(state, slot.memory.get(), piece.device);
    }
}

/// The device fills the other slots while the host empties one.
void read_staged(QueueState& state, const DeviceRows& from, const HostRows<void>& to) {
    const std::vector<Piece> pieces = cut_into_pieces(from, to.stride);
    std::vector<StagingSlot*> slots;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        while (slots.size() < std::min(pieces.size(), i + state.staging.size())) {
            const DeviceRows& next = pieces[slots.size()].device;
            StagingSlot& slot = free_slot(state, next);
            slot.last_use = enqueue_read(state, next, slot.memory.get());
            slots.push_back(&slot);
        }
        const Piece& piece = pieces[i];
        state.check(std::exchange(slots[i]->last_use, {}).wait(), "a download");
        state.copier.run(host_copy(slots[i]->memory.get(), piece.device.row_bytes,
                                   static_cast<char*>(to.data) + piece.host_offset, to.stride,
                                   piece.device));
    }
}

/// For the counts that operations wait for. A discrete GPU writes pinned memory sooner.
void read_few_bytes(QueueState& state, const DeviceRows& from, void* to, bool is_staged) {
    if (is_staged && !state.mailbox) {
        state.mailbox = allocate_pinned(state, kDirectReadBytes);
    }
    state.check(clEnqueueReadBuffer(state.queue(), from.memory, is_staged ? CL_FALSE : CL_TRUE,
                                    from.offset, from.row_bytes,
                                    is_staged ? state.mailbox.get() : to, 0, nullptr, nullptr),
                "a download");
    if (is_staged) {
        state.check(state.queue.finish(), "a download");
        std::memcpy(to, state.mailbox.get(), from.row_bytes);
    }
}

/// Whether the device can write the rows itself.
bool is_pinned(const QueueState& state, const HostRows<void>& host) {
    return (host.rows == 1 || host.stride == host.row_bytes) &&
           state.pinned->holds(host.data, host.rows * host.row_bytes);
}

/// The buffer's memory, which keeps the buffer from its pool until it is unmapped.
std::shared_ptr<void> map_owned(QueueState& state, const Buffer<std::uint8_t>& buffer,
                                cl_map_flags access) {
    struct Mapping {
        Buffer<std::uint8_t> buffer;
        std::shared_ptr<void> memory;
    };
    const auto mapping =
        std::make_shared<Mapping>(Mapping{buffer, map_view(state, buffer.bytes(), access)});
    return {mapping, mapping->memory.get()};
}

} // namespace

namespace detail {

PinnedUse pinned_use(const Queue& queue) {
    return queue.state().pinned->use();
}

void set_pinned_limit(Queue& queue, std::size_t bytes) {
    queue.state().pinned->set_limit(bytes);
}

std::shared_ptr<void> lend_host_memory(Queue& queue, std::size_t bytes) {
    try {
        if (shares_buffers(queue)) {
            const PinnedUse use = pinned_use(queue);
            return use.in_use + bytes <= use.limit
                       ? hand_to_host(queue, queue.buffer<std::uint8_t>(bytes))
                       : nullptr;
        }
        return queue.state().pinned->take(
            bytes, [&](std::size_t room) { return allocate_pinned(queue.state(), room); });
    } catch (const DeviceError&) {
        return nullptr; // the driver has a limit of its own, and pageable memory serves too
    }
}

bool shares_buffers(const Queue& queue) {
    const DeviceTuning& device = tuning(queue);
    return queue.context().device().type == DeviceType::Cpu && !device.stage_transfers &&
           !device.checked;
}

std::shared_ptr<void> hand_to_host(Queue& queue, const Buffer<std::uint8_t>& buffer) {
    if (!shares_buffers(queue) || buffer.empty()) {
        return nullptr;
    }
    // A short list may be the start of a block that had room for the longest.
    const std::size_t block = cl::Buffer(buffer.memory(), true).getInfo<CL_MEM_SIZE>();
    if (block / 2 > size_class(buffer.size())) {
        return nullptr;
    }
    return queue.state().pinned->admit(
        block, [&] { return map_owned(queue.state(), buffer, CL_MAP_READ | CL_MAP_WRITE); });
}

std::shared_ptr<void> show_to_host(Queue& queue, const Buffer<std::uint8_t>& buffer) {
    return shares_buffers(queue) && !buffer.empty() ? map_owned(queue.state(), buffer, CL_MAP_READ)
                                                    : nullptr;
}

} // namespace detail

void Queue::write(const HostRows<const void>& from, const DeviceRows& to) {
    require_same_extent("upload", from, to);
    if (is_empty(to)) {
        return;
    }
    require_valid("upload", from);
    if (detail::tuning(*this).checked) {
        std::vector<std::uint8_t> packed(to.rows * to.row_bytes);
        host_copy(from.data, from.stride, packed.data(), to.row_bytes, to).run();
        const auto whole = buffer<std::uint8_t>(packed.size());
        state_->check(enqueue_write(*state_, packed.data(), whole.bytes()).wait(), "an upload");
        copy_bytes({whole.memory(), 0, to.row_bytes, to.row_bytes, to.rows}, to);
        return;
    }
    if (detail::tuning(*this).stage_transfers || !can_map(*this, to)) {
        write_staged(*state_, from, to);
        return;
    }
    const auto access = is_packed(to) ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_WRITE;
    const auto mapped = map_view(*state_, to, access);
    host_copy(from.data, from.stride, mapped.get(), to.pitch, to).run();
}

void Queue::read(const DeviceRows& from, const HostRows<void>& to) {
    require_same_extent("download", from, to);
    if (is_empty(from)) {
        return;
    }
    require_valid("download", to);
    if (detail::tuning(*this).stage_transfers && is_pinned(*state_, to)) {
        state_->check(enqueue_read(*state_, from, to.data).wait(), "a download");
        return;
    }
    if (from.rows == 1 && from.row_bytes <= kDirectReadBytes) {
        read_few_bytes(*state_, from, to.data, detail::tuning(*this).stage_transfers);
    } else if (detail::tuning(*this).stage_transfers || !can_map(*this, from)) {
        read_staged(*state_, from, to);
    } else {
        const auto mapped = map_view(*state_, from, CL_MAP_READ);
        host_copy(mapped.get(), from.pitch, to.data, to.stride, from).run();
    }
}

Picture Queue::upload(PixelFormat format, const void* pixels, Size size, std::size_t stride) {
    Picture uploaded = picture(format, size);
    const DeviceRows to = uploaded.bytes();
    write({pixels, stride != 0 ? stride : to.row_bytes, to.row_bytes, to.rows}, to);
    return uploaded;
}

void Queue::download(const PictureView& from, void* pixels, std::size_t stride) {
    const DeviceRows rows = from.bytes();
    read(rows, {pixels, stride != 0 ? stride : rows.row_bytes, rows.row_bytes, rows.rows});
}

Event Queue::write_async(const HostRows<const void>& from, const DeviceRows& to) {
    require_same_extent("upload_async", from, to);
    return is_empty(to) ? mark() : Event(enqueue_write(*state_, from.data, to)());
}

Event Queue::read_async(const DeviceRows& from, const HostRows<void>& to) {
    require_same_extent("download_async", from, to);
    return is_empty(from) ? mark() : Event(enqueue_read(*state_, from, to.data)());
}

std::shared_ptr<void> Queue::map_bytes(const DeviceRows& view) {
    if (is_empty(view)) {
        return nullptr;
    }
    return can_map(*this, view) ? map_view(*state_, view, CL_MAP_READ | CL_MAP_WRITE)
                                : borrow_rows(*state_, view);
}

std::shared_ptr<void> Queue::pin(std::size_t bytes) {
    return bytes == 0 ? nullptr : allocate_pinned(*state_, bytes);
}

void Queue::copy_bytes(const DeviceRows& from, const DeviceRows& to) {
    require_same_extent("copy", from, to);
    if (is_empty(to)) {
        return;
    }
    if (detail::tuning(*this).checked) {
        const auto count = static_cast<std::uint32_t>(to.rows * to.row_bytes);
        detail::Program(*this, "runtime/rows.cl")
            .launch("copy_rows", detail::items(count), from,
                    static_cast<std::uint32_t>(to.row_bytes), count, to);
        return;
    }
    const cl::Buffer source(from.memory, true);
    const cl::Buffer target(to.memory, true);
    auto* event = state_->profiler.event_for("copy");
    state_->check(is_packed(from) && is_packed(to)
                      ? state_->queue.enqueueCopyBuffer(source, target, from.offset, to.offset,
                                                        span_bytes(to), nullptr, event)
                      : state_->queue.enqueueCopyBufferRect(
                            source, target, origin_of(from), origin_of(to),
                            {to.row_bytes, to.rows, 1}, from.pitch, 0, to.pitch, 0, nullptr, event),
                  "a copy");
}

} // namespace ocellus
