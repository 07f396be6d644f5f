// CSV, JSON and SVG text. Numbers have a decimal point in every locale.
#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace ocellus::cli {

/// The shortest text that reads back as the same value.
std::string number_text(float value);
std::string number_text(double value);
template <class T, class = std::enable_if_t<std::is_integral_v<T>>>
std::string number_text(T value) {
    return std::to_string(value);
}

/// Rounded to at most `decimals` places.
std::string number_text(double value, int decimals);

/// A CSV file, gathered in memory.
class Csv {
public:
    /// `header` is the first line, such as "x1,y1,x2,y2".
    explicit Csv(const std::string& header) : text_(header + '\n') {}

    /// Each cell is a number or a string, which is quoted where it needs to be.
    template <class... Cells> void row(const Cells&... cells) {
        (cell(cells), ...);
        end_row();
    }

    /// A row can also be built piece by piece.
    template <class T> void cell(const T& value) {
        if constexpr (std::is_arithmetic_v<T>) {
            text_ += number_text(value) + ',';
        } else {
            text_cell(value);
        }
    }
    void end_row() { text_.back() = '\n'; }

    void write(const std::filesystem::path& file) const;

private:
    void text_cell(std::string_view text);

    std::string text_;
};

/// A value in JSON text. Numbers that are not finite are null.
class Json {
public:
    using Members = std::vector<std::pair<std::string, Json>>;

    Json() = default; ///< null
    Json(bool value) : text_(value ? "true" : "false") {}
    Json(const char* text) : Json(std::string(text)) {}
    Json(const std::string& text);
    template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>
    Json(T value) : text_(number_text(value)) {
        if (text_.find('n') != std::string::npos) {
            text_ = "null"; // inf and nan
        }
    }

    static Json array(const std::vector<Json>& items);
    static Json object(const Members& members);

    const std::string& text() const { return text_; }
    void write(const std::filesystem::path& file) const;

private:
    std::string text_ = "null";
};

/// Any bytes, such as a file name, as text for an XML element or attribute.
std::string xml_text(const std::string& text);

} // namespace ocellus::cli
