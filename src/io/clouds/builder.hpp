// What the cloud formats share: records of named numbers, and how they become a Cloud.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/input_file.hpp"
#include "io/tables/text_reader.hpp"
#include "io/text.hpp"
#include <ocellus/io/array.hpp>
#include <ocellus/io/cloud.hpp>

namespace ocellus::io::detail {

/// One number of every point's record.
struct CloudField {
    std::string name;
    Element element = Element::Float64;
    std::size_t position = 0; ///< Its column in a line of text, or its byte for the first point.
    std::size_t stride = 0;   ///< Bytes from one point to the next.
};

/// Picks the fields that a Cloud has a use for, by their usual names, and collects their values.
class CloudBuilder {
public:
    /// Fails unless x, y and z are among the fields.
    CloudBuilder(const std::filesystem::path& file, const std::vector<CloudField>& fields);

    /// True if the names include those of three coordinates.
    static bool has_coordinates(const std::vector<CloudField>& fields);

    void reserve(std::size_t points);
    void add_line(const TextReader& line);
    void add_records(const char* bytes, std::size_t count, bool little_endian);
    Cloud finish() { return std::move(cloud_); }

private:
    using Triple = std::array<CloudField, 3>;

    template <class Read> void add_point(Read read);

    Triple coordinates_;
    std::optional<Triple> normal_;
    std::optional<Triple> color_;
    std::optional<CloudField> packed_color_;
    std::optional<CloudField> curvature_;
    Cloud cloud_;
};

double load_number(const char* bytes, Element element, bool little_endian);

/// Fails if `count` is negative or above kMaxCloudPoints.
std::size_t checked_point_count(const std::filesystem::path& file, std::int64_t count);

/// Fails as truncated unless the rest of the file can hold that many lines of numbers.
void require_lines(const InputFile& input, std::uint64_t lines, std::size_t numbers_per_line);

/// Moves to line `index` of the `count` that a header promised, or fails as truncated.
void next_promised_line(TextReader& reader, std::size_t index, std::size_t count);

/// A header must end within this many bytes, so that it can be judged before the body is read.
constexpr std::size_t kMaxCloudHeaderBytes = std::size_t{1} << 20;

Cloud read_pcd(const std::filesystem::path& file);
Cloud read_ply(const std::filesystem::path& file);

} // namespace ocellus::io::detail
