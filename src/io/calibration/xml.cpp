#include <pugixml.hpp>

#include "io/calibration/syntax.hpp"
#include "io/input_file.hpp"

namespace ocellus::io::detail {
namespace {

// False if the element is nested too deeply.
bool collect(pugi::xml_node element, const std::string& name, std::size_t depth, Entries& entries) {
    constexpr std::size_t kMaxName = 64; // every entry below an element repeats its name
    if (depth >= kMaxDepth) {
        return false;
    }
    for (const pugi::xml_node child : element) {
        const std::string_view tag = std::string_view(child.name()).substr(0, kMaxName);
        if (child.type() != pugi::node_element) {
            entries.push_back({name, child.value()});
        } else if (!collect(child, nested_name(name, tag), depth + 1, entries)) {
            return false;
        }
    }
    return true;
}

} // namespace

Entries read_xml(const std::filesystem::path& file, std::string_view text) {
    pugi::xml_document document;
    Entries entries;
    if (!document.load_buffer(text.data(), text.size(), pugi::parse_trim_pcdata,
                              pugi::encoding_utf8) ||
        !collect(document.document_element(), "", 0, entries)) {
        fail(file, "the XML is cut short, or is not OpenCV's");
    }
    return entries;
}

} // namespace ocellus::io::detail
