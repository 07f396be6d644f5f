// The flags with which every command reads and writes clouds.
#pragma once

#include "cli/command.hpp"

#include <ocellus/io/cloud.hpp>

namespace ocellus::cli {

/// --columns.
class CloudReader {
public:
    void declare(Options& options);
    /// Also says in the summary line how the file was read.
    io::Cloud read(const std::filesystem::path& file) const;

private:
    std::vector<std::string> columns_;
};

/// --format, and the output NAME.`what`.FORMAT.
class CloudWriter {
public:
    void declare(Options& options, const std::string& what, const std::string& help);
    /// Tells the user what the format cannot hold.
    void write(const Job& job, const io::Cloud& cloud) const;

private:
    std::string what_;
    std::string format_ = "ply";
};

} // namespace ocellus::cli
