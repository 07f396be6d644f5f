#include "cli/svg.hpp"

#include "cli/tables.hpp"

#include <algorithm>

namespace ocellus::cli {

SvgFile::SvgFile(const std::filesystem::path& path, const std::string& title, Size size)
    : file_(path) {
    const std::string width = number_text(size.width);
    const std::string height = number_text(size.height);
    // (0, 0) is the centre of the first pixel.
    file_.write(R"(<svg xmlns="http://www.w3.org/2000/svg" width=")" + width + R"(" height=")" +
                height + R"(" viewBox="-0.5 -0.5 )" + width + ' ' + height + "\">\n<title>" +
                xml_text(title) + "</title>\n");
    file_.write(R"(<g fill="none" stroke="black" stroke-linecap="round" stroke-linejoin="round">)"
                "\n");
}

void SvgFile::add(const Float2* vertices, std::size_t count, bool closed) {
    constexpr int kDecimals = 3;
    std::string text = closed ? "<polygon points=\"" : "<polyline points=\"";
    for (std::size_t i = 0; i < std::max<std::size_t>(count, 2); ++i) { // a dot must be repeated
        const Float2 vertex = vertices[i % count];
        text += number_text(vertex.x, kDecimals) + ',' + number_text(vertex.y, kDecimals) + ' ';
    }
    text.back() = '"';
    file_.write(text + "/>\n");
}

void SvgFile::commit() {
    file_.write("</g>\n</svg>\n");
    file_.commit();
}

} // namespace ocellus::cli
