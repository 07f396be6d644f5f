#include "cli/command.hpp"
#include "cli/engine/common_options.hpp"
#include "cli/tables.hpp"
#include "self_test/self_test.hpp"

#include <iomanip>
#include <iostream>
#include <map>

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
    if (!device.known_fault.empty()) {
        std::cout << "     warning: " << device.known_fault << '\n';
    }
}

/// Runs the self-test on one device after another, and holds each to the digests of the first.
class Check {
public:
    void run_on(const Device& device) {
        for (const self_test::Family& family : self_test::kFamilies) {
            std::cout << "     " << std::left << std::setw(kNameWidth) << family.name << std::flush;
            try {
                if (!queue_ || queue_->context().device().index != device.index) {
                    queue_.emplace(Context(std::to_string(device.index)));
                }
                report(family.name, family.run(*queue_, {}));
            } catch (const Error& error) {
                std::cout << "FAILED: " << error.what() << '\n';
                passed_ = false;
            }
        }
    }

    bool passed() const { return passed_; }

private:
    static constexpr int kNameWidth = 13;

    void report(const std::string& family, std::uint32_t digest) {
        const bool agrees = digests_.emplace(family, digest).first->second == digest;
        std::cout << (agrees ? "ok" : "FAILED: differs from the first device") << ", digest "
                  << std::hex << digest << std::dec << '\n';
        passed_ = passed_ && agrees;
    }

    std::optional<Queue> queue_;
    std::map<std::string, std::uint32_t> digests_;
    bool passed_ = true;
};

class Devices final : public Command {
    void declare(Options& options) override {
        options.add("--json", json_, "Print a JSON array");
        options.add("--check", check_, "Test each family on each device, or on --device alone");
    }

    ExitStatus execute(const Options& /*options*/, const CommonOptions& common) override {
        if (json_ && check_) {
            throw UsageError("--check prints text, and cannot be used with --json");
        }
        const int selected = select_device(common.device).index;
        if (check_) {
            std::cout << "ocellus " << version() << "; a first check compiles all families\n";
        }
        Check check;
        std::vector<Json> entries;
        for (const Device& device : devices()) {
            if (json_) {
                entries.push_back(to_json(device, device.index == selected));
                continue;
            }
            print(device, device.index == selected);
            if (check_ && (common.device.empty() || device.index == selected)) {
                check.run_on(device);
            }
        }
        if (json_) {
            std::cout << Json::array(entries).text() << '\n';
        }
        return check.passed() ? ExitStatus::Done : ExitStatus::InputsFailed;
    }

    bool json_ = false;
    bool check_ = false;
};

const Registration<Devices> kDevices("devices", "List the OpenCL devices; * marks the one in use");

} // namespace
} // namespace ocellus::cli
