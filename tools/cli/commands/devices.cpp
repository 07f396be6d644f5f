#include "cli/command.hpp"
#include "cli/device_check.hpp"
#include "cli/engine/common_options.hpp"
#include "cli/engine/console.hpp"
#include "cli/tables.hpp"

#include <iostream>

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

std::string describe(const Device& device, bool selected) {
    constexpr double kBytesPerGibibyte = 1 << 30;
    const std::string warning =
        device.known_fault.empty() ? "" : "     warning: " + device.known_fault + '\n';
    return (selected ? "* " : "  ") + number_text(device.index) + "  " + device.name + "\n     " +
           to_string(device.type) + ", " + number_text(device.compute_units) + " compute units, " +
           number_text(static_cast<double>(device.memory_bytes) / kBytesPerGibibyte, 1) + " GiB; " +
           device.platform + ", driver " + device.driver + '\n' + warning;
}

/// Builds the families' programs into the caches, and names each on a line as it is compiled.
void prepare(const Device& device, const Families& families) {
    const Clock::time_point start = Clock::now();
    int compiled = 0;
    ContextOptions options;
    options.device = std::to_string(device.index);
    options.on_compile = [&](const std::string& program) {
        std::cout << "program " << program << '\n' << std::flush;
        ++compiled;
    };
    Queue queue{Context(options)};
    for (const self_test::Family& family : families) {
        family.run(queue, {});
        family.rehearse(queue);
    }
    queue.finish();
    std::cout << device.name << " is prepared: " << compiled << " programs compiled in "
              << number_text(seconds_since(start), 1) << " s\n";
}

class Devices final : public Command {
    void declare(Options& options) override {
        std::vector<std::pair<const char*, std::optional<std::size_t>>> names;
        names.reserve(self_test::kFamilies.size());
        for (const self_test::Family& family : self_test::kFamilies) {
            names.emplace_back(family.name, names.size());
        }
        options.add("--json", json_, "Print a JSON array");
        options.add("--check", check_, "Test each family on each device, or on --device alone");
        options.add("--report", report_, "The file that --check writes, to send with a bug report")
            .shown_as("FILE")
            .needs("--check");
        options
            .add("--prepare", prepare_, "Compile the kernels for the device in use into the cache")
            .excludes("--json")
            .excludes("--check");
        options.choice("--family", family_, names, "Check or prepare this family alone");
    }

    ExitStatus execute(const Options& /*options*/, const CommonOptions& common) override {
        if (json_ && check_) {
            throw UsageError("--check prints text, and cannot be used with --json");
        }
        if (family_ && !check_ && !prepare_) {
            throw UsageError("--family needs --check or --prepare");
        }
        const Device selected = select_device(common.device);
        if (check_) {
            return check(selected, common.device.empty());
        }
        if (prepare_) {
            prepare(selected, families());
        } else {
            list(selected);
        }
        return ExitStatus::Done;
    }

    Families families() const {
        const auto& all = self_test::kFamilies;
        return family_ ? Families{all.at(*family_)} : Families(all.begin(), all.end());
    }

    void list(const Device& selected) const {
        std::vector<Json> entries;
        std::string text;
        for (const Device& device : devices()) {
            entries.push_back(to_json(device, device.index == selected.index));
            text += describe(device, device.index == selected.index);
        }
        std::cout << (json_ ? Json::array(entries).text() + '\n' : text);
    }

    ExitStatus check(const Device& selected, bool checks_all) const {
        DeviceCheck check(families(), report_);
        for (const Device& device : devices()) {
            const bool is_selected = device.index == selected.index;
            check.say(describe(device, is_selected));
            if (checks_all || is_selected) {
                check.run_on(device);
            }
        }
        return check.finish() ? ExitStatus::Done : ExitStatus::InputsFailed;
    }

    bool json_ = false;
    bool check_ = false;
    bool prepare_ = false;
    std::filesystem::path report_ = "ocellus-check.txt";
    std::optional<std::size_t> family_;
};

const Registration<Devices> kDevices("devices", "List the OpenCL devices; * marks the one in use");

} // namespace
} // namespace ocellus::cli
