// Clouds as tables of text, a point to a line. No row is passed over, since results refer to the
// points by their numbers.
#include "io/clouds/formats.hpp"
#include "io/tables/header.hpp"
#include "io/tables/split.hpp"

#include <algorithm>
#include <cmath>

namespace ocellus::io::detail {
namespace {

// What the top of a file says about its columns.
struct Layout {
    Names names;
    Axes axes{0, 1, 2};
    std::string unit;
    /// Nothing but their position says that the first column is x.
    bool is_guessed = false;
};

// The most fields in any of the first rows.
std::size_t usual_width(TextReader line) {
    constexpr int kRowsSeen = 100;
    std::size_t width = line.fields().size();
    for (int row = 1; row < kRowsSeen && line.next(); ++row) {
        width = std::max(width, line.fields().size());
    }
    return width;
}

// The header with the names of coordinates, else the nearest line with a name for each column.
const TableHeader* choose_header(const std::vector<TableHeader>& headers, std::size_t width,
                                 bool user_chooses) {
    auto found = std::find_if(headers.begin(), headers.end(), [](const TableHeader& header) {
        return named_axes(header.names).has_value();
    });
    if (found == headers.end()) {
        found = std::find_if(headers.begin(), headers.end(), [&](const TableHeader& header) {
            return header.names.size() >= std::max<std::size_t>(width, 3) &&
                   (header.names.size() == width || header.is_delimited) &&
                   (user_chooses || !header.is_comment);
        });
    }
    return found == headers.end() ? nullptr : &*found;
}

// Leica's PTS has no header, but fixes what follows the coordinates.
Names pts_names(std::size_t width) {
    const std::array<Names, 3> known{{{"x", "y", "z", "intensity"},
                                      {"x", "y", "z", "red", "green", "blue"},
                                      {"x", "y", "z", "intensity", "red", "green", "blue"}}};
    const auto* found = std::find_if(known.begin(), known.end(),
                                     [&](const Names& names) { return names.size() == width; });
    return found == known.end() ? Names() : *found;
}

std::string shared_unit(const std::filesystem::path& file, const TableHeader& header,
                        const Axes& axes) {
    std::string unit;
    for (const std::size_t column : axes) {
        const std::string own = column < header.units.size() ? header.units[column] : "";
        if (!own.empty() && !unit.empty() && own != unit) {
            fail(file, "has coordinates in different units, " + excerpt(unit) + " and " +
                           excerpt(own) + "; convert them to one");
        }
        unit = own.empty() ? unit : own;
    }
    return unit;
}

// Moves to the first row.
Layout read_layout(const std::filesystem::path& file, TextReader& line, const Names& chosen) {
    constexpr std::size_t kMaxColumns = 1024;
    const auto headers = read_headers(line);
    if (!headers) {
        fail(file, "holds no points");
    }
    const std::size_t width = usual_width(line);
    const TableHeader* header = choose_header(*headers, width, !chosen.empty());
    Layout layout;
    if (header != nullptr) {
        layout.names = header->names;
    } else if (to_lower(file.extension().u8string()) == ".pts") {
        layout.names = pts_names(width);
    }
    // R leaves out the name of its column of row numbers.
    layout.is_guessed = chosen.empty() && width > std::max<std::size_t>(layout.names.size(), 3);
    const bool has_names = !layout.names.empty();
    layout.names.resize(std::max({layout.names.size(), width, layout.axes.size()}));
    if (layout.names.size() > kMaxColumns) {
        line.fail("has more than " + std::to_string(kMaxColumns) +
                  " columns, but a line is one point");
    }
    for (std::size_t i = 0; i < layout.names.size(); ++i) {
        layout.names[i] = layout.names[i].empty() ? numbered_name(i) : layout.names[i];
    }
    if (has_names || !chosen.empty()) {
        layout.axes = choose_axes(file, layout.names, chosen);
    }
    if (header != nullptr) {
        layout.unit = shared_unit(file, *header, layout.axes);
    }
    return layout;
}

class Table {
public:
    explicit Table(Layout layout)
        : layout_(std::move(layout)), values_(layout_.names.size()), has_text_(values_.size()) {}

    std::size_t rows() const { return values_[0].size(); }

    void add_empty_rows(std::size_t count) {
        for (std::vector<double>& column : values_) {
            column.insert(column.end(), count, NAN);
        }
    }

    void add_row(TextReader& line) {
        if (line.fields().size() < values_.size()) {
            line.keep_empty_cells(values_.size());
        }
        const auto cell = [&](std::size_t column) {
            return column < line.fields().size() ? line.fields()[column] : std::string_view();
        };
        const Axes& axes = layout_.axes;
        const bool is_hole =
            cell(axes[0]).empty() && cell(axes[1]).empty() && cell(axes[2]).empty();
        for (std::size_t column = 0; column < values_.size(); ++column) {
            const std::string_view text = cell(column);
            double value = NAN;
            if (std::find(axes.begin(), axes.end(), column) != axes.end()) {
                value = is_hole || means_missing(text) ? value : line.number(column);
            } else if (!text.empty() && !means_missing(text) && !has_text_[column]) {
                const std::optional<double> number = parse_number(text);
                has_text_[column] = !number;
                value = number.value_or(value);
            }
            values_[column].push_back(value);
        }
    }

    Cloud finish(const std::filesystem::path& file) {
        if (layout_.is_guessed && starts_with_row_numbers()) {
            fail(file, std::string("starts with a column that counts its rows, and has no name for "
                                   "each of its columns") +
                           kHowToChoose);
        }
        std::vector<Field> fields;
        for (const std::string& name : layout_.names) {
            fields.push_back({name, Element::Int32});
        }
        Cloud cloud =
            assemble_cloud(typed_columns(fields, std::move(values_), layout_.axes), layout_.axes);
        cloud.reading += layout_.unit.empty() ? "" : ", in " + layout_.unit;
        for (std::size_t column = 0; column < fields.size(); ++column) {
            if (has_text_[column]) {
                leave_out(cloud, fields[column].name);
            }
        }
        return cloud;
    }

private:
    bool starts_with_row_numbers() const {
        constexpr std::size_t kLeastRows = 3;
        const std::vector<double>& first = values_[0];
        const bool is_axis = std::count(layout_.axes.begin(), layout_.axes.end(), 0) > 0;
        const auto skips = [](double above, double below) { return below != above + 1; };
        return is_axis && rows() >= kLeastRows && first[0] == std::floor(first[0]) &&
               std::adjacent_find(first.begin(), first.end(), skips) == first.end();
    }

    static void leave_out(Cloud& cloud, const std::string& name) {
        const auto is_it = [&](const Column& column) { return column.name == name; };
        auto& attributes = cloud.attributes;
        attributes.erase(std::remove_if(attributes.begin(), attributes.end(), is_it),
                         attributes.end());
        cloud.reading += "; the text of " + excerpt(name) + " is left out";
    }

    Layout layout_;
    std::vector<std::vector<double>> values_;
    std::vector<bool> has_text_;
};

// A line with one number, as in .pts files, promises how many points follow.
bool is_count(const TextReader& line) {
    return line.fields().size() == 1 && line.is_number(0);
}

} // namespace

Cloud read_text_cloud(const std::filesystem::path& file, const Names& chosen) {
    const std::string start = InputFile(file).peek(kMaxCloudHeaderBytes);
    if (TextReader first(file, start); first.next() && is_count(first)) {
        checked_point_count(file, first.integer(0));
    }
    const std::string text = read_text(file, kMaxFileBytes);
    TextReader line(file, text);
    Table table(read_layout(file, line, chosen));
    std::size_t promised = 0;
    std::size_t usual_values = 0;
    std::size_t last_values = 0;
    do {
        if (is_count(line) && table.rows() == promised) {
            promised += checked_point_count(file, line.integer(0));
            continue;
        }
        last_values = line.fields().size();
        if (table.rows() == 0 || !line.rest().empty()) {
            usual_values = table.rows() == 0 ? last_values : std::min(usual_values, last_values);
        }
        // Empty rows above a table without a header, or below any table, are only its margin.
        if (table.rows() > 0 || line.follows_data()) {
            table.add_empty_rows(line.empty_rows_above());
        }
        table.add_row(line);
        checked_point_count(file, static_cast<std::int64_t>(table.rows()));
    } while (line.next());

    if (table.rows() < promised) {
        line.fail("the file is truncated: it holds " + std::to_string(table.rows()) + " of the " +
                  std::to_string(promised) + " points that it promises");
    }
    // A spreadsheet ends its last line, even where the last cells are empty.
    if (last_values < usual_values && text.back() != '\n') {
        line.fail("the file is truncated: its last line is cut short");
    }
    return table.finish(file);
}

} // namespace ocellus::io::detail
