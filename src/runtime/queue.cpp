#include "runtime/operation.hpp"
#include "runtime/poison.hpp"
#include "runtime/queue_state.hpp"

#include <algorithm>
#include <limits>

namespace ocellus {
namespace detail {
namespace {

cl::CommandQueue create_queue(const Context& context, const QueueOptions& options) {
    cl_int status = CL_SUCCESS;
    cl::CommandQueue queue(context.state().cl_context, context.state().cl_device,
                           options.profile ? CL_QUEUE_PROFILING_ENABLE : 0, &status);
    check(status, "creating a queue", context.device());
    return queue;
}

} // namespace

QueueState::QueueState(const Context& owner, cl::CommandQueue commands, const QueueOptions& options)
    : context(owner), queue(std::move(commands)),
      pool(std::make_shared<Pool>(owner, options.memory_limit)),
      pinned(std::make_shared<PinnedPool>(owner.device())), profiler(options.profile) {}

QueueState::~QueueState() {
    pinned->set_limit(0);
    lifetime.reset();
    queue.finish();
    pool->close();
}

void QueueState::check(cl_int status, std::string_view action) const {
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE) {
        pool->trim();
    }
    detail::check(status, action, context.device());
}

const DeviceTuning& tuning(const Queue& queue) {
    return queue.context().state().tuning;
}

void poison_new_memory(Queue& queue) {
    // A checker tracks unwritten memory itself, and a fill would blind it.
    queue.state().poisons_memory = !tuning(queue).checked;
}

std::shared_ptr<void>& table_slot(Queue& queue, std::string_view key) {
    constexpr std::size_t kMostTables = 32;
    auto& tables = queue.state().tables;
    const auto found = std::find_if(tables.begin(), tables.end(),
                                    [key](const auto& entry) { return entry.first == key; });
    if (found != tables.end()) {
        tables.splice(tables.begin(), tables, found);
    } else {
        tables.emplace_front(key, nullptr);
        tables.resize(std::min(tables.size(), kMostTables));
    }
    return tables.front().second;
}

} // namespace detail

Event::Event(cl_event event) {
    detail::check(clRetainEvent(event), "retaining an event", {});
    event_.reset(event, clReleaseEvent);
}

void Event::wait() const {
    if (cl_event event = handle(); event != nullptr) {
        detail::check(clWaitForEvents(1, &event), "waiting for an event", {});
    }
}

bool Event::done() const {
    if (!event_) {
        return true;
    }
    const cl_int state =
        detail::cl::Event(handle(), true).getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
    detail::check(std::min(state, CL_SUCCESS), "the work before an event", {});
    return state == CL_COMPLETE;
}

Queue::Queue(const Context& context, const QueueOptions& options)
    : Queue(std::make_unique<detail::QueueState>(context, detail::create_queue(context, options),
                                                 options)) {}

Queue::Queue(std::unique_ptr<detail::QueueState> state) : state_(std::move(state)) {}
Queue::~Queue() = default;
Queue::Queue(Queue&& other) noexcept = default;
Queue& Queue::operator=(Queue&& other) noexcept = default;

Queue Queue::adopt(const Context& context, cl_command_queue queue, const QueueOptions& options) {
    constexpr std::string_view kName = "Queue::adopt";
    detail::require(queue != nullptr, kName, "the queue is null");
    const detail::cl::CommandQueue adopted(queue, true);
    detail::require(adopted.getInfo<CL_QUEUE_CONTEXT>()() == context.handle() &&
                        adopted.getInfo<CL_QUEUE_DEVICE>()() == context.device().handle,
                    kName, "the queue belongs to another context or device");
    const auto properties = adopted.getInfo<CL_QUEUE_PROPERTIES>();
    detail::require((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0, kName,
                    "the queue must execute in order");
    detail::require(!options.profile || (properties & CL_QUEUE_PROFILING_ENABLE) != 0, kName,
                    "a profile needs a queue made with CL_QUEUE_PROFILING_ENABLE");
    return Queue(std::make_unique<detail::QueueState>(context, adopted, options));
}

const Context& Queue::context() const {
    return state_->context;
}

cl_command_queue Queue::handle() const {
    return state_->queue();
}

std::shared_ptr<_cl_mem> Queue::allocate(std::size_t count, std::size_t element_bytes) {
    if (count == 0) {
        return nullptr;
    }
    constexpr std::size_t kMost = std::numeric_limits<std::size_t>::max();
    const std::size_t bytes = count > kMost / element_bytes ? kMost : count * element_bytes;
    auto block = state_->pool->take(bytes);
    if (state_->poisons_memory) {
        constexpr std::uint8_t kJunk = 0x6b;
        fill(BufferView<std::uint8_t>(block.get(), bytes), kJunk);
    }
    return block;
}

Picture Queue::picture(PixelFormat format, Size size) {
    const auto block = allocate(detail::checked_area(size), format.pixel_bytes());
    return Picture(PictureView(format, block.get(), size), block);
}

Event Queue::mark() {
    detail::cl::Event event;
    state_->check(state_->queue.enqueueMarkerWithWaitList(nullptr, &event), "marking a queue");
    // Another queue may wait for the event, which completes only if the work was submitted.
    state_->check(state_->queue.flush(), "flushing a queue");
    return Event(event());
}

void Queue::wait(const Event& event) {
    if (cl_event awaited = event.handle(); awaited != nullptr) {
        state_->check(clEnqueueBarrierWithWaitList(handle(), 1, &awaited, nullptr),
                      "ordering a queue after an event");
    }
}

void Queue::finish() {
    state_->check(state_->queue.finish(), "waiting for the queue");
}

std::vector<StageTime> Queue::take_profile() {
    finish();
    return state_->profiler.take();
}

MemoryUse Queue::memory_use() const {
    return state_->pool->use();
}

void Queue::reset_peak_memory() {
    state_->pool->reset_peak();
}

void Queue::trim() {
    state_->pool->trim();
    state_->pinned->trim();
}

} // namespace ocellus
