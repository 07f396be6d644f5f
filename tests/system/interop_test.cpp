// Ocellus inside a program that has its own OpenCL objects.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "catch.hpp"
#include "support/device.hpp"

#include <ocellus/distance.hpp>

#include <cmath>

using namespace ocellus;

namespace {

struct CallersOpenCl {
    explicit CallersOpenCl(cl_device_id id)
        : device(id), context(clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr),
                              clReleaseContext),
          queue(clCreateCommandQueue(context.get(), device, 0, nullptr), clReleaseCommandQueue) {}

    std::shared_ptr<_cl_mem> buffer(std::size_t bytes, void* content) const {
        return {clCreateBuffer(context.get(), CL_MEM_COPY_HOST_PTR, bytes, content, nullptr),
                clReleaseMemObject};
    }

    cl_device_id device;
    std::shared_ptr<_cl_context> context;
    std::shared_ptr<_cl_command_queue> queue;
};

} // namespace

TEST_CASE("an operation reads and writes the caller's buffers on the caller's queue") {
    const CallersOpenCl caller(test::queue().context().device().handle);
    // Two rows of three pixels, each in a wider row and after a margin.
    std::array<std::uint8_t, 10> mask{9, 9, 0, 1, 1, 9, 1, 1, 1, 9};
    std::array<float, 9> distances{-1, -1, -1, -1, -1, -1, -1, -1, -1};
    const auto input = caller.buffer(sizeof(mask), mask.data());
    const auto output = caller.buffer(sizeof(distances), distances.data());
    {
        Queue queue =
            Queue::adopt(Context::adopt(caller.context.get(), caller.device), caller.queue.get());
        CHECK(queue.handle() == caller.queue.get());
        Distances target;
        target.distance = Image<float>({output.get(), {3, 2}, 4 * sizeof(float), sizeof(float)});
        distance_transform(queue, {input.get(), {3, 2}, 4, 2}, {}, target);
    }
    // The caller's objects outlive ours.
    REQUIRE(clEnqueueReadBuffer(caller.queue.get(), output.get(), CL_TRUE, 0, sizeof(distances),
                                distances.data(), 0, nullptr, nullptr) == CL_SUCCESS);
    CHECK(distances ==
          std::array<float, 9>{-1, 0, 1, 2, -1, 1, std::sqrt(2.0F), std::sqrt(5.0F), -1});
}

TEST_CASE("a queue of another context is refused") {
    const CallersOpenCl caller(test::queue().context().device().handle);
    CHECK_THROWS_WITH(Queue::adopt(test::queue().context(), caller.queue.get()),
                      mentions("another context"));
}

TEST_CASE("two contexts on each device work side by side") {
    std::vector<Queue> queues;
    std::vector<Distances> results;
    HostImage<std::uint8_t> mask({9, 9}, 1);
    mask(1, 2) = 0;
    for (const Device& device : devices()) {
        for (int copy = 0; copy < 2; ++copy) {
            Queue& queue = queues.emplace_back(Context(std::to_string(device.index)));
            results.push_back(distance_transform(queue, queue.upload(mask)));
        }
    }
    for (std::size_t i = 0; i < queues.size(); ++i) {
        CHECK(queues[i].download(results[i].distance)(4, 6) == 5);
    }
}
