#include "bench/report.hpp"

#include <CLI/CLI.hpp>

#include <iostream>

namespace {

using namespace ocellus;
using namespace ocellus::bench;

constexpr int kRowFailed = 1;
constexpr int kBadUsage = 2;
constexpr int kNoDevice = 3;

int run(const std::string& device, const Settings& settings, bool as_json) {
    const Context context(device);
    const auto limits = settings.profile ? std::optional(measure_limits(context)) : std::nullopt;
    if (!as_json) {
        print_header(context, limits);
    }
    std::vector<Result> results;
    Bench bench(context, settings, [&](const Result& result) {
        results.push_back(result);
        if (!as_json) {
            print_row(result, limits);
        }
    });
    bench.run_all();
    if (as_json) {
        print_json(context, results, limits);
    }
    if (results.empty() && bench.failures() == 0) {
        std::cerr << "ocellus-bench: no workload matches --filter\n";
        return kBadUsage;
    }
    return bench.failures() == 0 ? 0 : kRowFailed;
}

} // namespace

int main(int argc, char** argv) {
    Settings settings;
    std::string device;
    std::string data;
    bool as_json = false;
    CLI::App app("Times each workload beside its peers, and checks the result that it times.",
                 "ocellus-bench");
    app.add_option("--device", device, "An index, gpu, cpu, or part of a name");
    app.add_option("--filter", settings.filters,
                   "Only rows whose WORKLOAD/VARIANT holds this text; $ marks its end");
    app.add_option("--data", data, "The data sets; without them samples are used")
        ->envname("OCELLUS_DATA")
        ->check(CLI::ExistingDirectory);
    app.add_option("--seconds", settings.seconds, "How long each timing goes on")
        ->capture_default_str()
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast)
        ->check(CLI::NonNegativeNumber);
    app.add_flag("!--no-peers", settings.peers, "Time Ocellus alone");
    app.add_flag("--profile", settings.profile, "Add the time per stage, and the floor");
    app.add_flag("--cpu-time", settings.cpu_time,
                 "On a busy CPU: count all threads' processor time, and not the wall clock");
    app.add_flag("--json", as_json, "Print an array of rows");
    try {
        app.parse(argc, argv);
        settings.data = data;
        return run(device, settings, as_json);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : kBadUsage;
    } catch (const Error& error) {
        std::cerr << "ocellus-bench: " << error.what() << '\n';
        return dynamic_cast<const NoDevice*>(&error) != nullptr ? kNoDevice : kRowFailed;
    }
}
