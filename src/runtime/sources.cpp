#include "runtime/sources.hpp"

#include <ocellus/error.hpp>

#include <algorithm>
#include <utility>

namespace ocellus::detail {
namespace {

constexpr std::string_view kInclude = "#include \"";
constexpr std::string_view kPragmaOnce = "#pragma once";

/// The macro of cl/common/kernel_entry.h that opens the kernel which `line` declares, if any.
std::string_view entry_macro(std::string_view line) {
    const std::string_view word = line.substr(0, line.find(" void "));
    if (word == "TASK_KERNEL" || word == "GROUP_KERNEL") {
        return " KERNEL_ENTRY";
    }
    return word == "kernel" ? " ITEM_KERNEL_ENTRY" : "";
}

class Assembler {
public:
    explicit Assembler(const std::vector<EmbeddedFile>& files) : files_(files) {}

    void append_file(std::string_view path) {
        if (std::find(seen_.begin(), seen_.end(), path) != seen_.end()) {
            return;
        }
        seen_.push_back(path);
        std::string_view rest = text_of(path);
        std::string_view entry;
        mark_line(1, path);
        for (int number = 1; !rest.empty(); ++number) {
            const std::string_view line = rest.substr(0, rest.find('\n'));
            rest.remove_prefix(std::min(line.size() + 1, rest.size()));
            if (line.substr(0, kInclude.size()) == kInclude) {
                const std::string_view quoted = line.substr(kInclude.size());
                append_file(quoted.substr(0, quoted.find('"')));
                mark_line(number + 1, path);
                continue;
            }
            if (line.substr(0, kPragmaOnce.size()) != kPragmaOnce) {
                source_ += line;
            }
            entry = entry.empty() ? entry_macro(line) : entry;
            if (!line.empty() && line.back() == '{') {
                source_ += std::exchange(entry, {});
            }
            source_ += '\n';
        }
    }

    const std::string& source() const { return source_; }

private:
    std::string_view text_of(std::string_view path) const {
        for (const EmbeddedFile& file : files_) {
            if (file.path == path) {
                return file.text;
            }
        }
        throw Error("the library holds no kernel source cl/" + std::string(path));
    }

    void mark_line(int number, std::string_view path) {
        source_ += "#line " + std::to_string(number) + " \"cl/" + std::string(path) + "\"\n";
    }

    const std::vector<EmbeddedFile>& files_;
    std::vector<std::string_view> seen_;
    std::string source_;
};

} // namespace

std::string assemble_source(const std::vector<EmbeddedFile>& files, std::string_view path) {
    Assembler assembler(files);
    assembler.append_file("common/prelude.h");
    assembler.append_file(path);
    return assembler.source();
}

} // namespace ocellus::detail
