#include "cli/tables.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include <nlohmann/json.hpp>

#include <ocellus/io/file.hpp>

namespace ocellus::cli {
namespace {

template <class Real> std::string shortest_text(Real value) {
    std::array<char, sizeof("-1.7976931348623157e+308")> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

} // namespace

std::string number_text(float value) {
    return shortest_text(value);
}

std::string number_text(double value) {
    return shortest_text(value);
}

std::string number_text(double value, int decimals) {
    const double steps = std::pow(10.0, decimals);
    return number_text(std::round(value * steps) / steps + 0.0); // adding 0 turns -0 into 0
}

void Csv::text_cell(std::string_view text) {
    const bool quoted = text.find_first_of(",\"\r\n") != std::string_view::npos;
    if (quoted) {
        text_ += '"';
    }
    for (const char c : text) {
        text_.append(c == '"' ? 2 : 1, c);
    }
    text_ += quoted ? "\"," : ",";
}

void Csv::write(const std::filesystem::path& file) const {
    io::write_file(file, text_);
}

Json::Json(const std::string& text)
    : text_(nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)) {}

Json Json::array(const std::vector<Json>& items) {
    Json array;
    array.text_ = "[";
    for (const Json& item : items) {
        // Each object of a list gets its own line.
        if (&item != items.data()) {
            array.text_ += item.text_[0] == '{' ? ",\n" : ", ";
        }
        array.text_ += item.text_;
    }
    array.text_ += ']';
    return array;
}

Json Json::object(const Members& members) {
    Json object;
    object.text_ = "{";
    for (const auto& [name, value] : members) {
        if (object.text_.size() > 1) {
            object.text_ += ", ";
        }
        object.text_ += Json(name).text_ + ": " + value.text_;
    }
    object.text_ += '}';
    return object;
}

void Json::write(const std::filesystem::path& file) const {
    io::write_file(file, text_ + '\n');
}

std::string xml_text(const std::string& text) {
    // The trip through JSON replaces bytes that are not UTF-8.
    const auto valid = nlohmann::json::parse(Json(text).text()).get<std::string>();
    std::string escaped;
    for (const char c : valid) {
        if (std::string_view("<>&\"'").find(c) != std::string_view::npos) {
            escaped += "&#" + std::to_string(int{c}) + ';';
        } else {
            escaped += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
        }
    }
    return escaped;
}

} // namespace ocellus::cli
