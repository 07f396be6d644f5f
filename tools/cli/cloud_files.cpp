#include "cli/cloud_files.hpp"

#include <sstream>

namespace ocellus::cli {

void CloudReader::declare(Options& options) {
    Option& option = options.list.emplace_back();
    option.names = "--columns";
    option.value_name = "X,Y,Z";
    option.help = "The columns of the coordinates: their names, or their numbers from 1";
    option.assign = [this](const std::string& text) {
        std::istringstream list(text);
        for (std::string name; std::getline(list, name, ',');) {
            columns_.push_back(name);
        }
        if (columns_.size() != 3) {
            throw UsageError("needs three columns, as in east,north,up or 2,3,4");
        }
    };
}

io::Cloud CloudReader::read(const std::filesystem::path& file) const {
    io::Cloud cloud = io::read_cloud(file, columns_);
    note_reading(cloud.reading);
    return cloud;
}

void CloudWriter::declare(Options& options, const std::string& what, const std::string& help) {
    what_ = what + '.';
    std::vector<std::pair<const char*, std::string>> formats;
    for (const char* format : {"ply", "pcd", "las", "laz", "npy"}) {
        formats.emplace_back(format, format);
        options.output(what_ + format,
                       format == format_ ? help : std::string("the same, with --format ") + format,
                       [this, format] { return format_ == format; });
    }
    options.choice("--format", format_, formats, "The kind of cloud file to write");
}

void CloudWriter::write(const Job& job, const io::Cloud& cloud) const {
    std::string lost;
    for (const std::string& part : io::write_cloud(job.output(what_ + format_), cloud)) {
        lost += (lost.empty() ? "" : ", ") + part;
    }
    if (!lost.empty()) {
        note("--format " + format_ + " cannot hold " + lost);
    }
}

} // namespace ocellus::cli
