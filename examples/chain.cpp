// Three stages and a kernel of the caller's, with nothing leaving the device in between: how many
// pixels lie within 3 of an edge.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <ocellus/ocellus.hpp>

#include <iostream>

int main() {
    ocellus::Context context;
    ocellus::Queue queue(context);
    const auto picture = queue.image<std::uint8_t>({200, 100});
    queue.fill(picture, 0);
    queue.fill(picture.region({100, 0, 100, 100}), 255);

    ocellus::DistanceOptions to_edges;
    to_edges.invert = true;
    const auto edges = ocellus::edge_map(queue, ocellus::edges(queue, picture));
    const auto distance = ocellus::distance_transform(queue, edges, to_edges).distance;

    const char* source = "kernel void count(global float* distance, global int* near) {"
                         "    if (distance[get_global_id(0)] <= 3) atomic_inc(near); }";
    cl_program program = clCreateProgramWithSource(context.handle(), 1, &source, nullptr, nullptr);
    clBuildProgram(program, 0, nullptr, "", nullptr, nullptr);
    cl_kernel kernel = clCreateKernel(program, "count", nullptr);
    const auto near = queue.upload(std::vector<int>{0});
    const std::array<cl_mem, 2> arguments{distance.memory(), near.memory()};
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &arguments[0]);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &arguments[1]);
    const std::size_t pixels = distance.size().area(); // new images are packed
    clEnqueueNDRangeKernel(queue.handle(), kernel, 1, nullptr, &pixels, nullptr, 0, nullptr,
                           nullptr);

    std::cout << queue.download(near).at(0) << " pixels near an edge\n";
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}
