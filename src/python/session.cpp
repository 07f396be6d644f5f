#include "session.hpp"

#include <ocellus/interruption.hpp>

#include <algorithm>
#include <atomic>
#include <climits>

#ifndef _WIN32
#include <pthread.h>
#endif

namespace ocellus::python {
namespace {

std::atomic<bool> forked_after_start{false};
std::atomic<bool> finished{false};

nb::dict describe(const Device& device) {
    nb::dict fields;
    fields["index"] = device.index;
    fields["name"] = device.name;
    fields["vendor"] = device.vendor;
    fields["platform"] = device.platform;
    fields["type"] = to_string(device.type);
    fields["memory_bytes"] = device.memory_bytes;
    return fields;
}

nb::list list_devices() {
    enter_opencl();
    nb::list list;
    for (const Device& device : devices()) {
        list.append(describe(device));
    }
    return list;
}

/// Python's own message would name the Session, which no user has heard of.
nb::tuple refuse_pickling(const Session& /*session*/) {
    throw nb::type_error(
        "cannot pickle a Context, Blender or OccupancyMap, which lives on a device; "
        "make it in the process that uses it");
}

} // namespace

bool inherited_opencl() {
    return forked_after_start;
}

void enter_opencl() {
#ifndef _WIN32
    static std::once_flag started;
    std::call_once(started,
                   [] { pthread_atfork(nullptr, nullptr, [] { forked_after_start = true; }); });
#endif
    if (forked_after_start) {
        throw DeviceError(
            "this process was forked after OpenCL had started, and OpenCL does not "
            "survive a fork; start workers with multiprocessing.get_context('spawn'), "
            "or fork before the first call to ocellus");
    }
}

Session::Session(const std::string& device) {
    enter_opencl();
    without_gil([&] {
        shared_ = {new Shared(Context(device)), delete_unless_inherited<Shared>};
        set_interruption_check(shared_->queue, NativeCall::check_interruption);
    });
    auto& sessions = all();
    sessions.erase(std::remove_if(sessions.begin(), sessions.end(),
                                  std::mem_fn(&std::weak_ptr<Shared>::expired)),
                   sessions.end());
    sessions.push_back(shared_);
}

std::vector<std::weak_ptr<Session::Shared>>& Session::all() {
    static std::vector<std::weak_ptr<Shared>> sessions;
    return sessions;
}

std::unique_lock<std::recursive_timed_mutex> Session::wait_for_turn() const {
    std::unique_lock turn(shared_->mutex, std::try_to_lock);
    while (!turn && !turn.try_lock_for(NativeCall::kCheckInterval)) {
        NativeCall::check_interruption();
    }
    return turn;
}

bool Session::have_finished() {
    return finished;
}

void Session::finish_all() {
    finished = true;
    for (const std::weak_ptr<Shared>& session : all()) {
        if (const auto shared = session.lock(); shared && !inherited_opencl()) {
            shared->queue.finish();
        }
    }
}

Memory::Memory(const detail::DeviceRows& rows, std::shared_ptr<void> owner, Shape extents)
    : shape(std::move(extents)), memory_(rows.memory), bytes_(rows.rows * rows.row_bytes),
      owner_(share(std::move(owner))) {
    if (bytes_ != 0 && (rows.offset != 0 || (rows.rows > 1 && rows.pitch != rows.row_bytes))) {
        throw Error("a result on the device is not packed");
    }
}

std::vector<PictureView> Memory::pictures(bool bgr) const {
    std::vector<PictureView> all;
    const Shape one(shape.begin() + 1, shape.end());
    for (std::size_t i = 0; i < shape.at(0); ++i) {
        const std::size_t each = bytes_ / shape[0];
        all.emplace_back(picture_format(one, each, bgr), memory_, image_size(one), 0, i * each);
    }
    return all;
}

std::vector<PictureView> pictures_of(const Arrays& stacks, bool bgr) {
    std::vector<PictureView> all;
    for (const Memory& stack : stacks) {
        const std::vector<PictureView> more = stack.pictures(bgr);
        all.insert(all.end(), more.begin(), more.end());
    }
    return all;
}

std::vector<ImageView<std::uint8_t>> masks_of(const Arrays& stacks) {
    std::vector<ImageView<std::uint8_t>> masks;
    for (const PictureView& mask : pictures_of(stacks)) {
        masks.emplace_back(mask.memory(), mask.size(), mask.pitch(), mask.offset());
    }
    return masks;
}

Shape Memory::shape_of(Size size) {
    return {static_cast<std::size_t>(size.height), static_cast<std::size_t>(size.width)};
}

Size image_size(const Shape& shape) {
    if (shape.size() < 2 || shape[0] > INT_MAX || shape[1] > INT_MAX) {
        throw InvalidArgument("an image has two axes, and fewer than 2^31 pixels");
    }
    return {static_cast<int>(shape[1]), static_cast<int>(shape[0])};
}

PixelFormat picture_format(const Shape& shape, std::size_t bytes, bool bgr) {
    const std::size_t channels = shape.size() > 2 ? shape[2] : 1;
    PixelFormat format;
    if (channels == 3) {
        format.order = bgr ? ChannelOrder::Bgr : ChannelOrder::Rgb;
    } else if (channels == 4) {
        format.order = bgr ? ChannelOrder::Bgra : ChannelOrder::Rgba;
    }
    for (const ChannelType type : {ChannelType::Uint8, ChannelType::Uint16, ChannelType::Float32}) {
        format.type = type;
        if (image_size(shape).area() * format.pixel_bytes() == bytes) {
            return format;
        }
    }
    throw InvalidArgument("the array is not a picture");
}

const Binding kSessionCalls([](nb::module_& module) {
    nb::module_::import_("atexit").attr("register")(nb::cpp_function([] {
        NativeCall::end_others();
        Session::finish_all();
    }));
    module.def("enter_opencl", enter_opencl);
    module.def("devices", list_devices);
    nb::class_<Memory>(module, "Memory")
        .def(nb::init<const Memory&>())
        .def_rw("shape", &Memory::shape);
    nb::class_<Session>(module, "Session")
        .def(nb::init<const std::string&>())
        .def("__reduce__", refuse_pickling)
        .def("device", [](const Session& session) { return describe(session.device()); })
        .def("finish", [](const Session& session) { session.run(std::mem_fn(&Queue::finish)); })
        .def("trim", [](const Session& session) { session.run(std::mem_fn(&Queue::trim)); });
});

} // namespace ocellus::python
