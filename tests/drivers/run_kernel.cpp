// Runs `kernel void fault(global int* out, int one)` of a .cl file in one work-group, with `out`
// zeroed and `one` = 1, and compares `out` with the right answer. The file's comments give:
//
//     // Items: 64
//     // Options: -cl-opt-disable
//     // Expected: 1 2 3

#include "driver.hpp"

#include <fstream>
#include <iterator>
#include <sstream>
#include <vector>

namespace {

std::string field(const std::string& source, const std::string& name) {
    const std::string label = "// " + name + ": ";
    const std::size_t at = source.find(label);
    if (at == std::string::npos) {
        return "";
    }
    return source.substr(at + label.size(), source.find('\n', at) - at - label.size());
}

bool is_right(const std::string& source) {
    std::istringstream numbers(field(source, "Expected"));
    const std::vector<int> expected{std::istream_iterator<int>(numbers), {}};
    const std::string items = field(source, "Items");
    const cl::NDRange group(items.empty() ? 1 : std::stoul(items));

    Driver driver;
    std::vector<int> got(expected.size());
    const cl::Buffer out(driver.context, got.begin(), got.end(), false);
    cl::KernelFunctor<cl::Buffer, int> fault(driver.build(source, field(source, "Options")),
                                             "fault");
    fault(cl::EnqueueArgs(driver.queue, group, group), out, 1);
    cl::copy(driver.queue, out, got.begin(), got.end());
    std::cout << "expected " << numbers.str() << ", got";
    for (const int number : got) {
        std::cout << ' ' << number;
    }
    std::cout << '\n';
    return got == expected;
}

} // namespace

int main(int argc, char** argv) {
    std::ifstream file(argc == 2 ? argv[1] : "");
    if (!file) {
        std::cerr << "usage: run_kernel FILE.cl\n";
        return 2;
    }
    try {
        return is_right({std::istreambuf_iterator<char>(file), {}}) ? 0 : 1;
    } catch (const std::exception& error) {
        return report(error);
    }
}
