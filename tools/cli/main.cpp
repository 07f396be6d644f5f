#include <exception>
#include <string>
#include <vector>

#include "cli/engine/arguments.hpp"
#include "cli/engine/console.hpp"

namespace {

using ocellus::cli::ExitStatus;

ExitStatus report(const std::exception& error, ExitStatus status) {
    ocellus::cli::console().message(ocellus::cli::cause_of(error));
    return status;
}

ExitStatus run(const std::vector<std::string>& arguments) {
    try {
        const auto call = ocellus::cli::parse_arguments(arguments);
        return call ? call->command->execute(call->options, call->common) : ExitStatus::Done;
    } catch (const ocellus::cli::UsageError& error) {
        return report(error, ExitStatus::BadUsage);
    } catch (const ocellus::NoDevice& error) {
        return report(error, ExitStatus::NoDevice);
    } catch (const std::exception& error) {
        return report(error, ExitStatus::InputsFailed);
    }
}

} // namespace

int main(int argc, char** argv) {
    return static_cast<int>(run({argv + 1, argv + argc}));
}
