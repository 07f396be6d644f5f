// Arrays of numbers in files that need no image library: NumPy .npy, PGM, PPM, PAM and PFM.
// Readers check the header against the limits and the file's size before they allocate.
// Writers write whole or not at all. Every failure is a FileError that names the file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <type_traits>
#include <utility>
#include <vector>

#include <ocellus/export.hpp>

namespace ocellus::io {

/// The largest picture that is read from a file: 32768 x 32768, or any shape of that area.
constexpr std::uint64_t kMaxPicturePixels = std::uint64_t{1} << 30;

enum class Element { UInt8, Int8, UInt16, Int16, UInt32, Int32, UInt64, Int64, Float32, Float64 };

OCELLUS_IO_API std::size_t element_bytes(Element element);

/// NumPy's name for it, such as "float32".
OCELLUS_IO_API const char* element_name(Element element);

template <class T> constexpr Element element_of() {
    static_assert(std::is_arithmetic_v<T> && sizeof(T) <= sizeof(double));
    constexpr bool kSigned = std::is_signed_v<T>;
    if constexpr (std::is_floating_point_v<T>) {
        return sizeof(T) == sizeof(float) ? Element::Float32 : Element::Float64;
    } else if constexpr (sizeof(T) == sizeof(std::int8_t)) {
        return kSigned ? Element::Int8 : Element::UInt8;
    } else if constexpr (sizeof(T) == sizeof(std::int16_t)) {
        return kSigned ? Element::Int16 : Element::UInt16;
    } else if constexpr (sizeof(T) == sizeof(std::int32_t)) {
        return kSigned ? Element::Int32 : Element::UInt32;
    } else {
        return kSigned ? Element::Int64 : Element::UInt64;
    }
}

/// The caller's packed, row-major array. A picture's shape is {height, width[, channels]}.
struct ArrayView {
    ArrayView(Element type, const void* values, std::vector<std::size_t> extents)
        : element(type), data(values), shape(std::move(extents)) {}
    template <class T>
    ArrayView(const T* values, std::vector<std::size_t> extents)
        : ArrayView(element_of<T>(), values, std::move(extents)) {}

    Element element;
    const void* data;
    std::vector<std::size_t> shape;
    bool holds_booleans = false; ///< As uint8. write_npy then declares them bool.
};

/// A packed, row-major array in the host's byte order.
struct OCELLUS_IO_API Array {
    Element element = Element::UInt8;
    std::vector<std::size_t> shape;
    std::vector<std::byte> bytes;
    bool holds_booleans = false; ///< As uint8.

    std::size_t count() const { return bytes.size() / element_bytes(element); }
    ArrayView view() const {
        ArrayView whole(element, bytes.data(), shape);
        whole.holds_booleans = holds_booleans;
        return whole;
    }

    /// The values, or nullptr if they are not of type T.
    template <class T> const T* data() const {
        const void* values = bytes.data();
        return element == element_of<T>() ? static_cast<const T*>(values) : nullptr;
    }

    /// A copy of the values, whatever their type.
    std::vector<double> to_doubles() const;
};

/// Reads either byte order and Fortran order. Booleans become uint8, float16 becomes float32.
OCELLUS_IO_API Array read_npy(const std::filesystem::path& file);
OCELLUS_IO_API void write_npy(const std::filesystem::path& file, const ArrayView& array);

/// The shape in an .npy file's header, by which to judge it before its values are read.
OCELLUS_IO_API std::vector<std::size_t> read_npy_shape(const std::filesystem::path& file);

/// Reads PGM, PPM and PAM (uint8 or uint16, as stored) and PFM (float32, as stored). The shape is
/// {height, width} or {height, width, channels}, top row first, in RGB order, with any alpha last.
/// `white`, if given, receives the value that the file calls full brightness.
OCELLUS_IO_API Array read_netpbm(const std::filesystem::path& file, double* white = nullptr);

/// Writes uint8 and uint16 as binary PGM or PPM, and float32 as PFM, from the same shapes.
OCELLUS_IO_API void write_netpbm(const std::filesystem::path& file, const ArrayView& picture);

} // namespace ocellus::io
