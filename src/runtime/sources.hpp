#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ocellus::detail {

/// A file of cl/, as the build embedded it.
struct EmbeddedFile {
    std::string_view path;
    std::string_view text;
};

/// Defined by the source that cmake/EmbedKernels.cmake writes.
std::vector<EmbeddedFile> embedded_files();

/// The prelude and the file at `path`, with each #include replaced by the file's text, once only.
/// #line marks make a build log name the real files.
std::string assemble_source(const std::vector<EmbeddedFile>& files, std::string_view path);

} // namespace ocellus::detail
