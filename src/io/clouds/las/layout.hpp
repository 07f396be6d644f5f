// Where things lie in a LAS file, by the ASPRS's specification 1.4. All numbers are little-endian.
#pragma once

#include "io/clouds/formats.hpp"

#include <cstring>

namespace ocellus::io::detail::las {

/// Bytes of the public header block.
enum Header : std::uint16_t {
    kGlobalEncoding = 6,
    kVersionMajor = 24,
    kVersionMinor = 25,
    kSoftware = 58,
    kHeaderSize = 94,
    kPointsStart = 96,
    kRecordCount = 100,
    kPointFormat = 104,
    kPointLength = 105,
    kLegacyCount = 107,
    kLegacyReturns = 111,
    kScale = 131,
    kOffset = 155,
    kBounds = 179, ///< The greatest x, the least x, and so on.
    kShortHeaderEnd = 227,
    kExtendedRecordsStart = 235,
    kExtendedRecordCount = 243,
    kCount = 247,
    kReturns = 255,
    kLongHeaderEnd = 375,
};

/// Bytes of a variable length record. An extended one has a length of 8 bytes in place of 2.
enum Record : std::uint8_t {
    kUser = 2,
    kRecordId = 18,
    kRecordLength = 20,
    kRecordDescription = 22,
    kRecordData = 54,
    kExtendedRecordData = 60,
};

/// Bytes of the description of one "extra bytes" attribute. Its types 1 to 10 are those of Element.
enum Extra : std::uint8_t {
    kExtraType = 2,
    kExtraOptions = 3,
    kExtraName = 4,
    kExtraScale = 112,
    kExtraOffset = 136,
    kExtraEnd = 192,
};
constexpr std::size_t kNameLength = 32;
constexpr std::string_view kSpecUser = "LASF_Spec";
constexpr std::uint16_t kExtraBytesId = 4;

constexpr int kFirstExtendedFormat = 6;
constexpr int kLastFormat = 10;
/// LASzip sets one of these in the point format.
constexpr std::uint8_t kCompressedBits = 0xc0;

/// A field of a point, under laspy's name for it. With `bits`, it is that part of one byte.
struct PointField {
    const char* name;
    Element element;
    int shift = 0;
    int bits = 0;
    std::size_t position = 0;
};

struct PointLayout {
    std::vector<PointField> fields; ///< All but x, y and z, which are three int32 at the start.
    std::size_t length = 0;
    int format_without_waves = 0;
};

PointLayout point_layout(int format);

template <class T> T load(std::string_view bytes, std::size_t position) {
    T value{};
    std::memcpy(&value, bytes.data() + position, sizeof(value));
    if (!host_is_little_endian()) {
        swap_bytes(&value, 1, sizeof(value));
    }
    return value;
}

template <class T> void store(std::string& bytes, std::size_t position, T value) {
    if (!host_is_little_endian()) {
        swap_bytes(&value, 1, sizeof(value));
    }
    std::memcpy(&bytes.at(position), &value, sizeof(value));
}

/// The plain records of the first `count` points of a LAZ file.
std::string decompress_points(const std::filesystem::path& file, std::size_t count);

/// The LAZ file that holds what a whole LAS file does. `file` only names it in errors.
std::string compress(const std::filesystem::path& file, const std::string& las, std::size_t count);

} // namespace ocellus::io::detail::las
