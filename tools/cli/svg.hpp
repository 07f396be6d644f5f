// Outlines as an SVG drawing that lies exactly over their picture.
#pragma once

#include <ocellus/io/file.hpp>
#include <ocellus/types.hpp>

namespace ocellus::cli {

/// Streamed, because a large picture has millions of vertices.
class SvgFile {
public:
    SvgFile(const std::filesystem::path& path, const std::string& title, Size size);

    /// `count` is at least 1.
    void add(const Float2* vertices, std::size_t count, bool closed);
    void commit();

private:
    io::OutputFile file_;
};

} // namespace ocellus::cli
