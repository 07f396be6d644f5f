#include <iostream>

#include "cli/command.hpp"
#include "cli/engine/common_options.hpp"
#include "cli/tables.hpp"

namespace ocellus::cli {
namespace {

Json to_json(const Device& device, bool selected) {
    return Json::object({{"index", device.index},
                         {"name", device.name},
                         {"platform", device.platform},
                         {"type", to_string(device.type)},
                         {"selected", selected},
                         {"vendor", device.vendor},
                         {"driver", device.driver},
                         {"compute_units", device.compute_units},
                         {"memory_bytes", device.memory_bytes}});
}

void print(const Device& device, bool selected) {
    constexpr double kBytesPerGibibyte = 1 << 30;
    std::cout << (selected ? "* " : "  ") << device.index << "  " << device.name << "\n     "
              << to_string(device.type) << ", " << device.compute_units << " compute units, "
              << number_text(static_cast<double>(device.memory_bytes) / kBytesPerGibibyte, 1)
              << " GiB; " << device.platform << ", driver " << device.driver << '\n';
}

class Devices final : public Command {
    void declare(Options& options) override { options.add("--json", json_, "Print a JSON array"); }

    ExitStatus execute(const Options& /*options*/, const CommonOptions& common) override {
        const int selected = select_device(common.device).index;
        std::vector<Json> entries;
        for (const Device& device : devices()) {
            if (json_) {
                entries.push_back(to_json(device, device.index == selected));
            } else {
                print(device, device.index == selected);
            }
        }
        if (json_) {
            std::cout << Json::array(entries).text() << '\n';
        }
        return ExitStatus::Done;
    }

    bool json_ = false;
};

const Registration<Devices> kDevices("devices", "List the OpenCL devices; * marks the one in use");

} // namespace
} // namespace ocellus::cli
