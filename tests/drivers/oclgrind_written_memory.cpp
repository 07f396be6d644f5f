// With --uninitialized, Oclgrind reports memory that was written as uninitialised: after the host
// writes a part of a buffer ("part"), and in a buffer that takes a freed, smaller one's number.

#include "driver.hpp"

#include <array>

int main(int argc, char** argv) try {
    Driver driver;
    const cl::Program program = driver.build(
        "kernel void set(global int* all) { all[get_global_id(0)] = 1; }"
        "kernel void use(global int* all) { if (all[get_global_id(0)] == 1) all[0] = 1; }");
    const auto run = [&](const char* name, const cl::Buffer& buffer, std::size_t count) {
        cl::KernelFunctor<cl::Buffer>(program, name)({driver.queue, count}, buffer).wait();
    };
    const std::array<int, 4> ones{1, 1, 1, 1};
    const bool in_parts = argc > 1 && std::string(argv[1]) == "part";
    if (!in_parts) {
        run("set", cl::Buffer(driver.context, CL_MEM_READ_WRITE, sizeof(int)), 1);
    }
    const cl::Buffer buffer(driver.context, CL_MEM_READ_WRITE, 2 * sizeof(ones));
    if (in_parts) {
        driver.queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, sizeof(ones), ones.data());
        driver.queue.enqueueWriteBuffer(buffer, CL_TRUE, sizeof(ones), sizeof(ones), ones.data());
    } else {
        run("set", buffer, 2 * ones.size());
    }
    run("use", buffer, 2 * ones.size());
} catch (const std::exception& error) {
    return report(error);
}
