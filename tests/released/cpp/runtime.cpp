// Devices, contexts, queues and errors, and working with the caller's OpenCL objects.

#include <ocellus/context.hpp>
#include <ocellus/device.hpp>
#include <ocellus/distance.hpp>
#include <ocellus/error.hpp>
#include <ocellus/export.hpp>
#include <ocellus/handles.hpp>
#include <ocellus/queue.hpp>

#include "check.hpp"
#include "scenes.hpp"

#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

#if !defined(OCELLUS_API) || !defined(OCELLUS_IO_API) || !defined(OCELLUS_OPENCV_API)
#error "export.hpp lost a macro"
#endif

namespace released {
using namespace ocellus;

// As <CL/cl.h> has them, so that a program may include both.
static_assert(std::is_same_v<cl_device_id, _cl_device_id*>);
static_assert(std::is_same_v<cl_context, _cl_context*>);
static_assert(std::is_same_v<cl_command_queue, _cl_command_queue*>);
static_assert(std::is_same_v<cl_mem, _cl_mem*>);
static_assert(std::is_same_v<cl_event, _cl_event*>);

template <class Derived, class Base> void is_a() {
    static_assert(std::is_base_of_v<Base, Derived>);
    CHECK(std::string(Derived("why").what()) == "why");
    CHECK(std::string(Derived(std::string("why")).what()) == "why");
}

void errors(const Context& context) {
    is_a<Error, std::runtime_error>();
    is_a<InvalidArgument, Error>();
    is_a<FileError, Error>();
    is_a<DeviceError, Error>();
    is_a<NoDevice, DeviceError>();
    is_a<OutOfMemory, DeviceError>();

    CHECK(throws<NoDevice>([] { select_device("no such device"); }));
    CHECK(throws<NoDevice>([] { const Context none("no such device"); }));
    QueueOptions options;
    options.memory_limit = 1 << 20;
    Queue queue(context, options);
    CHECK(throws<OutOfMemory>([&] { queue.buffer<float>(1 << 22); }));
    CHECK(throws<InvalidArgument>([&] { queue.image<float>({-1, 1}); }));
    CHECK(queue.buffer<float>(4).size() == 4);
}

void defaults() {
    for (const auto& o : DefaultAnd<ContextOptions>({"", Tuning::Automatic, true, "", nullptr})) {
        CHECK(o.device.empty() && o.tuning == Tuning::Automatic && o.cache_programs);
        CHECK(o.cache_directory.empty() && !o.on_compile);
    }
    for (const auto& o : DefaultAnd<QueueOptions>({false, 0})) {
        CHECK(!o.profile && o.memory_limit == 0);
    }
    const Device none;
    CHECK(none.index == -1 && none.type == DeviceType::Other && none.handle == nullptr);
    CHECK(none.vendor.empty() && none.clock_mhz == 0 && !none.shares_host_memory);
}

void choosing_a_device(const Context& context) {
    const Device& device = context.device();
    CHECK(devices().at(device.index).handle == device.handle);
    CHECK(select_device().index == device.index);
    CHECK(select_device(std::to_string(device.index)).name == device.name);
    CHECK(!device.platform.empty() && !device.driver.empty());
    CHECK(device.compute_units > 0 && device.memory_bytes > 0);
    CHECK(std::string(to_string(DeviceType::Gpu)) == "gpu");
    CHECK(std::string(to_string(DeviceType::Cpu)) == "cpu");
    CHECK(std::string(to_string(DeviceType::Other)) == "other");
    CHECK(std::string(version()).find('.') != std::string::npos);
    CHECK(Context(device.name).device().name == device.name);
    CHECK(context.tuning() != Tuning::Automatic);

    for (const Tuning tuning : {Tuning::Gpu, Tuning::Cpu}) {
        ContextOptions options;
        options.device = std::to_string(device.index);
        options.tuning = tuning;
        options.cache_programs = false;
        options.on_compile = [](const std::string& /*program*/) {};
        CHECK(Context(options).tuning() == tuning);
    }
}

void accounting(const Context& context) {
    QueueOptions options;
    options.profile = true;
    Queue first(context, options);
    Queue queue(std::move(first));
    distance_transform(queue, queue.upload(one_site()));
    const std::vector<StageTime> stages = queue.take_profile();
    CHECK(!stages.at(0).name.empty() && stages[0].milliseconds >= 0 && stages[0].calls > 0);
    CHECK(queue.take_profile().empty());

    queue = Queue(context);
    {
        const auto block = queue.buffer<float>(1000);
        const MemoryUse use = queue.memory_use();
        CHECK(use.in_use >= 4000 && use.held >= use.in_use && use.allocations > 0);
    }
    CHECK(queue.memory_use().in_use == 0 && queue.memory_use().peak >= 4000);
    queue.reset_peak_memory();
    queue.finish();
    queue.trim();
    CHECK(queue.memory_use().peak == 0 && queue.memory_use().held == 0);
}

// Another context and queue stand in for the caller's own.
void the_callers_objects(const Context& theirs) {
    Queue their_queue(theirs);
    const auto their_mask = their_queue.upload(one_site());
    const auto their_result = their_queue.image<float>({16, 8});

    cl_context handle = theirs.handle();
    const Context context = Context::adopt(handle, theirs.device().handle);
    CHECK(Context::adopt(handle, theirs.device().handle, ContextOptions{}).handle() == handle);
    Queue queue = Queue::adopt(context, their_queue.handle());
    CHECK(queue.handle() == their_queue.handle() && queue.context().handle() == handle);
    CHECK(Queue::adopt(context, queue.handle(), QueueOptions{}).handle() == queue.handle());

    Distances target;
    target.distance = Image<float>(ImageView<float>(their_result.memory(), {16, 8}));
    distance_transform(queue, ImageView<std::uint8_t>(their_mask.memory(), {16, 8}), {}, target);

    const Event mark = queue.mark();
    const Event wrapped(mark.handle());
    Queue other(theirs);
    other.wait(wrapped);
    CHECK(other.download(their_result)(4, 6) == 5);
    wrapped.wait();
    CHECK(mark.done() && Event().done());
}

} // namespace released

int main() {
    const ocellus::Context context;
    released::errors(context);
    released::defaults();
    released::choosing_a_device(context);
    released::accounting(context);
    released::the_callers_objects(context);
    return released::exit_status();
}
