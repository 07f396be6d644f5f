#include "catch.hpp"
#include "runtime/device_choice.hpp"
#include "support/device.hpp"

using namespace ocellus;
using detail::choose_device;

namespace {

std::vector<Device> laptop() {
    std::vector<Device> devices;
    const auto add = [&](const char* name, const char* vendor, const char* platform,
                         DeviceType type, int units, bool shares_host_memory) {
        Device& device = devices.emplace_back();
        device.index = static_cast<int>(devices.size()) - 1;
        device.name = name;
        device.vendor = vendor;
        device.platform = platform;
        device.type = type;
        device.compute_units = units;
        device.clock_mhz = 1500;
        device.shares_host_memory = shares_host_memory;
    };
    add("cpu-skylake", "GenuineIntel", "Portable Computing Language", DeviceType::Cpu, 16, true);
    add("Iris Xe Graphics", "Intel(R) Corporation", "Intel(R) OpenCL", DeviceType::Gpu, 96, true);
    add("GeForce RTX 3050", "NVIDIA Corporation", "NVIDIA CUDA", DeviceType::Gpu, 16, false);
    add("GeForce RTX 4090", "NVIDIA Corporation", "NVIDIA CUDA", DeviceType::Gpu, 76, false);
    return devices;
}

} // namespace

TEST_CASE("the default is the best discrete GPU, wherever it is listed") {
    auto devices = laptop();
    CHECK(choose_device(devices, "").index == 3);
    devices.pop_back();
    CHECK(choose_device(devices, "").index == 2);
    devices.pop_back();
    CHECK(choose_device(devices, "").index == 1);
    devices.pop_back();
    CHECK(choose_device(devices, "").index == 0);
}

TEST_CASE("a device with a known fault is the last choice") {
    auto devices = laptop();
    devices[1] = devices[0];
    devices[1].index = 1;
    devices[0].name = "llvmpipe (LLVM 15.0.6, 256 bits)";
    devices.resize(2);
    CHECK(choose_device(devices, "").index == 1);
    CHECK(choose_device(devices, "cpu").index == 1);
    CHECK(choose_device(devices, "llvmpipe").index == 0);
}

TEST_CASE("a device is named by index, by type or by part of a name in any case") {
    CHECK(choose_device(laptop(), "1").index == 1);
    CHECK(choose_device(laptop(), "CPU").index == 0);
    CHECK(choose_device(laptop(), "gpu").index == 3);
    CHECK(choose_device(laptop(), "iris").index == 1);
    CHECK(choose_device(laptop(), "3050").index == 2);
    CHECK(choose_device(laptop(), "Nvidia").index == 3);
    CHECK(choose_device(laptop(), "portable").index == 0);
    CHECK(choose_device(laptop(), "pocl").index == 0);
}

TEST_CASE("no match lists the devices, and no device says what to install") {
    CHECK_THROWS_WITH(choose_device(laptop(), "7"), mentions("3: GeForce RTX 4090 (gpu"));
    CHECK_THROWS_AS(choose_device(laptop(), "radeon"), NoDevice);
    CHECK_THROWS_WITH(choose_device({}, ""), mentions("pocl-opencl-icd"));
    CHECK_THROWS_AS(Context("no such device"), NoDevice);
}

TEST_CASE("a context takes the device and the shape that it is asked for") {
    const Device& device = test::queue().context().device();
    CHECK(Context(std::to_string(device.index)).device().name == device.name);
    CHECK(test::queue(Tuning::Gpu).context().tuning() == Tuning::Gpu);
    CHECK(test::queue(Tuning::Cpu).context().tuning() == Tuning::Cpu);
}
