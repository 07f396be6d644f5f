#include "opencv/picture_format.hpp"

#include <ocellus/opencv.hpp>

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <opencv2/core/ocl.hpp>

#include <string>
#include <utility>

namespace ocellus {
namespace {

template <class Value> Value memory_info(cl_mem memory, cl_mem_info name) {
    Value value{};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): OpenCL's handles are pointers.
    if (clGetMemObjectInfo(memory, name, sizeof(Value), &value, nullptr) != CL_SUCCESS) {
        throw DeviceError("the cv::UMat does not hold a valid OpenCL buffer");
    }
    return value;
}

bool opencv_works_in(const Context& context) {
    const cv::ocl::OpenCLExecutionContext& current =
        cv::ocl::OpenCLExecutionContext::getCurrentRef();
    return !current.empty() && current.getContext().ptr() == context.handle() &&
           current.getDevice().ptr() == context.device().handle;
}

void move_opencv_to(const Context& context) {
    if (!cv::ocl::haveOpenCL()) {
        throw NoDevice("this OpenCV was built without OpenCL, or has it turned off");
    }
    cl_device_id device = context.device().handle;
    cl_platform_id platform = nullptr;
    clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, nullptr);
    // OpenCV takes over one reference to each.
    clRetainContext(context.handle());
    clRetainDevice(device);
    try {
        cv::ocl::OpenCLExecutionContext::create(context.device().platform, platform,
                                                context.handle(), device)
            .bind();
    } catch (const cv::Exception& error) {
        clReleaseDevice(device);
        clReleaseContext(context.handle());
        throw NoDevice("OpenCV cannot use " + context.device().name + " (" + error.err +
                       "); where CUDA has brought a second OpenCL loader, set "
                       "OPENCV_OPENCL_RUNTIME=libOpenCL.so.1");
    }
}

void require_shared(const Queue& queue) {
    if (!opencv_works_in(queue.context()) || cv::ocl::Queue::getDefault().ptr() != queue.handle()) {
        throw InvalidArgument("a cv::UMat needs the queue that OpenCV uses on this thread; "
                              "get it from ocellus::opencv_queue");
    }
}

} // namespace

Context opencv_context(const ContextOptions& options) {
    if (!cv::ocl::useOpenCL()) {
        throw NoDevice("OpenCV has no OpenCL device (it takes a CPU only with "
                       "OPENCV_OPENCL_DEVICE=:CPU:); ocellus::opencv_queue can give it one");
    }
    return Context::adopt(static_cast<cl_context>(cv::ocl::Context::getDefault().ptr()),
                          static_cast<cl_device_id>(cv::ocl::Device::getDefault().ptr()), options);
}

Queue opencv_queue(const Context& context, const QueueOptions& options) {
    if (!opencv_works_in(context)) {
        move_opencv_to(context);
    }
    cv::ocl::setUseOpenCL(true);
    return Queue::adopt(context, static_cast<cl_command_queue>(cv::ocl::Queue::getDefault().ptr()),
                        options);
}

detail::BorrowedRows detail::borrow_rows(Queue& queue, const cv::UMat& matrix) {
    require_shared(queue);
    if (matrix.u->refcount != 0) {
        throw InvalidArgument("the cv::UMat is still mapped: release the cv::Mat from its getMat");
    }
    // Write access makes OpenCV drop its host copy. The handle leaves out a region's offset.
    auto* memory = static_cast<cl_mem>(matrix.u->handle);
    if (memory == nullptr ||
        memory_info<cl_context>(memory, CL_MEM_CONTEXT) != queue.context().handle()) {
        throw InvalidArgument("the cv::UMat is not in the queue's OpenCL context; "
                              "make it after the call to ocellus::opencv_queue");
    }
    return {static_cast<cl_mem>(matrix.handle(cv::ACCESS_RW)), matrix.step[0], matrix.offset,
            std::make_shared<cv::UMat>(matrix)};
}

Picture borrow_picture(Queue& queue, const cv::UMat& matrix) {
    const PixelFormat format = detail::picture_format(matrix.dims, matrix.type());
    if (matrix.empty()) {
        return queue.picture(format, {});
    }
    const detail::BorrowedRows rows = detail::borrow_rows(queue, matrix);
    return Picture({format, rows.memory, {matrix.cols, matrix.rows}, rows.pitch, rows.offset},
                   rows.owner);
}

cv::UMat detail::wrap_rows(Queue& queue, const DeviceRows& rows, int type,
                           const std::shared_ptr<void>& owner) {
    require_shared(queue);
    if (rows.rows == 0 || rows.row_bytes == 0) {
        return {0, 0, type};
    }
    const auto pixel_bytes = static_cast<std::size_t>(CV_ELEM_SIZE(type));
    const std::size_t left = rows.offset % rows.pitch;
    const std::size_t full_rows = rows.offset / rows.pitch + rows.rows;
    if (rows.pitch % pixel_bytes != 0 || left % pixel_bytes != 0 ||
        left + rows.row_bytes > rows.pitch ||
        full_rows * rows.pitch > memory_info<std::size_t>(rows.memory, CL_MEM_SIZE)) {
        throw InvalidArgument("a cv::UMat can only show a region of a packed image, "
                              "which this image's pitch and offset do not describe");
    }
    // OpenCV assumes packed rows here, whatever the step, so wrap whole rows and then crop.
    cv::UMat whole;
    cv::ocl::convertFromBuffer(rows.memory, rows.pitch, static_cast<int>(full_rows),
                               static_cast<int>(rows.pitch / pixel_bytes), type, whole);
    // Retaining the buffer is not enough: without its owner the pool would hand it out again.
    std::shared_ptr<void>& kept = whole.u->allocatorContext;
    using Owners = std::pair<std::shared_ptr<void>, std::shared_ptr<void>>;
    kept = std::shared_ptr<void>(std::make_shared<Owners>(kept, owner), kept.get());
    return whole(
        cv::Rect(static_cast<int>(left / pixel_bytes), static_cast<int>(rows.offset / rows.pitch),
                 static_cast<int>(rows.row_bytes / pixel_bytes), static_cast<int>(rows.rows)));
}

} // namespace ocellus
