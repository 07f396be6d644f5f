#include <ocellus/io/side_files.hpp>

#include <algorithm>

#include "io/input_file.hpp"
#include "io/tables/header.hpp"
#include "io/text.hpp"

namespace ocellus::io::detail {
namespace {

namespace fs = std::filesystem;
using Offset = std::array<int, 2>;

/// Far beyond any canvas, and small enough to add to a size.
constexpr int kMaxOffset = 1 << 28;

/// The columns of a table of offsets. Without a header they are in this order.
struct OffsetColumns {
    std::size_t file = 0;
    std::size_t x = 1;
    std::size_t y = 2;
};

OffsetColumns columns_of(const std::vector<TableHeader>& headers) {
    for (const TableHeader& header : headers) {
        const auto x = header.find({"x", "left", "offset_x", "x_offset"});
        const auto y = header.find({"y", "top", "offset_y", "y_offset"});
        if (!x || !y) {
            continue;
        }
        std::size_t first_other = 0;
        while (first_other == *x || first_other == *y) {
            ++first_other;
        }
        const auto file = header.find({"file", "filename", "path", "image", "name"});
        return {file.value_or(first_other), *x, *y};
    }
    return {};
}

int offset_field(const TextReader& reader, std::size_t field) {
    const std::int64_t offset = reader.integer(field);
    if (offset < -kMaxOffset || offset > kMaxOffset) {
        reader.fail("the offset " + std::to_string(offset) + " is beyond any canvas");
    }
    return static_cast<int>(offset);
}

using OffsetRows = std::vector<std::pair<fs::path, Offset>>;

OffsetRows read_offset_rows(const fs::path& table) {
    const std::string text = read_text(table);
    TextReader reader(table, text);
    const auto headers = read_headers(reader);
    if (!headers) {
        fail(table, "has no rows of file,x,y");
    }
    const OffsetColumns columns = columns_of(*headers);
    OffsetRows rows;
    do {
        const Offset offset{offset_field(reader, columns.x), offset_field(reader, columns.y)};
        if (columns.file >= reader.fields().size() || reader.fields()[columns.file].empty()) {
            reader.fail("expected file,x,y");
        }
        std::string name(reader.fields()[columns.file]);
        std::replace(name.begin(), name.end(), '\\', '/');
        rows.emplace_back(fs::u8path(name), offset);
    } while (reader.next());
    return rows;
}

/// A row names a layer by its path from the table, else by its file name, else by its stem.
Offset offset_of(const fs::path& layer, const OffsetRows& rows, const fs::path& table) {
    const auto closeness = [&](const fs::path& named) {
        const std::string name = to_lower(named.filename().u8string());
        if (fs::absolute(table.parent_path() / named).lexically_normal() ==
            fs::absolute(layer).lexically_normal()) {
            return 3;
        }
        if (name == to_lower(layer.filename().u8string())) {
            return 2;
        }
        return name == to_lower(layer.stem().u8string()) ? 1 : 0;
    };
    int best = 0;
    std::vector<Offset> found;
    for (const auto& [named, offset] : rows) {
        const int match = closeness(named);
        if (match > best) {
            found.clear();
            best = match;
        }
        if (match == best && match > 0) {
            found.push_back(offset);
        }
    }
    if (found.size() != 1) {
        fail(table, (found.empty() ? "has no row file,x,y for " : "has several rows for ") +
                        layer.filename().u8string());
    }
    return found.front();
}

} // namespace

std::vector<Offset> read_offsets(const fs::path& table, const std::vector<fs::path>& layers) {
    const OffsetRows rows = read_offset_rows(table);
    std::vector<Offset> offsets(layers.size());
    std::transform(layers.begin(), layers.end(), offsets.begin(),
                   [&](const fs::path& layer) { return offset_of(layer, rows, table); });
    return offsets;
}

} // namespace ocellus::io::detail
