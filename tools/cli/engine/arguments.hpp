#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/engine/common_options.hpp"

namespace ocellus::cli {

/// A command with its options filled in. It stays in place, because the options point into it.
struct Invocation {
    std::unique_ptr<Command> command;
    Options options;
    CommonOptions common;
};

/// Null if help or the version was asked for, and has been printed. Throws UsageError.
std::unique_ptr<Invocation> parse_arguments(const std::vector<std::string>& arguments);

} // namespace ocellus::cli
