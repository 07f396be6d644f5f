// POCL before 7 aborts on `found->ref_count > 0` when queues run one kernel at different sizes.
// Run it with POCL_MAX_PTHREAD_COUNT=8, so that the launches overlap on any machine. It is a race.

#include "driver.hpp"

#include <vector>

int main() try {
    const Driver driver;
    const std::string source = "kernel void busy(global int* count) {"
                               "    for (int i = 0; i < 10000000 && get_global_id(0) == 0; ++i)"
                               "        atomic_inc(count);"
                               "}";
    cl::KernelFunctor<cl::Buffer> busy(driver.build(source), "busy");
    std::vector<cl::Event> launches;
    for (std::size_t size = 1; size <= 40; ++size) {
        cl::CommandQueue queue(driver.context);
        launches.push_back(
            busy({queue, size, 1}, cl::Buffer(driver.context, CL_MEM_READ_WRITE, sizeof(int))));
    }
    cl::WaitForEvents(launches);
} catch (const std::exception& error) {
    return report(error);
}
