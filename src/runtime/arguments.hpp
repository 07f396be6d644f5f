#pragma once

// How each C++ value becomes kernel arguments.

#include <ocellus/picture.hpp>

#include <array>
#include <cstring>
#include <type_traits>

namespace ocellus::detail {

struct Argument {
    static constexpr const char* kPointer = "a pointer";
    static constexpr const char* kStruct = "a struct";

    const char* type = nullptr; ///< The OpenCL C type's name, kPointer or kStruct.
    std::size_t size = 0;
    const void* borrowed = nullptr; ///< A value too large for `bytes`; it outlives the launch.
    alignas(16) std::array<unsigned char, 16> bytes{};

    const void* data() const { return borrowed != nullptr ? borrowed : bytes.data(); }
};

template <class T> constexpr const char* opencl_type_name() {
    if constexpr (std::is_integral_v<T>) {
        constexpr std::array<const char*, 9> kSigned{"", "char", "short", "",    "int",
                                                     "", "",     "",      "long"};
        constexpr std::array<const char*, 9> kUnsigned{"", "uchar", "ushort", "",     "uint",
                                                       "", "",      "",       "ulong"};
        return std::is_signed_v<T> ? kSigned[sizeof(T)] : kUnsigned[sizeof(T)];
    } else if constexpr (std::is_same_v<T, float>) {
        return "float";
    } else if constexpr (std::is_same_v<T, Float2>) {
        return "float2";
    } else if constexpr (std::is_same_v<T, Float4>) {
        return "float4";
    } else if constexpr (std::is_same_v<T, Size>) {
        return "int2";
    } else if constexpr (std::is_same_v<T, Rect>) {
        return "int4";
    } else {
        return Argument::kStruct;
    }
}

template <class T> void append_bytes(Argument*& end, const char* type, const T& value) {
    constexpr std::size_t kSize = sizeof(T); // NOLINT(bugprone-sizeof-expression): may be cl_mem
    end->type = type;
    end->size = kSize;
    if constexpr (kSize <= sizeof(end->bytes)) {
        std::memcpy(end->bytes.data(), &value, kSize);
    } else {
        end->borrowed = &value;
    }
    ++end;
}

/// A number, a vector, or a struct that a header in cl/ declares for both sides. A bool or an
/// enum becomes an int.
template <class T> void append_argument(Argument*& end, const T& value) {
    static_assert(!std::is_same_v<T, double>, "kernels have no doubles");
    static_assert(!std::is_same_v<T, Float3>, "OpenCL's float3 takes 16 bytes: pass a Float4");
    static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>);
    if constexpr (std::is_same_v<T, bool> || std::is_enum_v<T>) {
        append_bytes(end, "int", static_cast<std::int32_t>(value));
    } else {
        append_bytes(end, opencl_type_name<T>(), value);
    }
}

/// `global T*`, which is null for a default Buffer.
template <class T> void append_argument(Argument*& end, const Buffer<T>& buffer) {
    append_bytes(end, Argument::kPointer, buffer.memory());
}

/// BUFFER(T, name).
template <class T> void append_argument(Argument*& end, const BufferView<T>& view) {
    append_bytes(end, Argument::kPointer, view.memory());
    append_bytes(end, "ulong", std::uint64_t{view.offset()});
}

/// IMAGE(T, name), as are all the following.
inline void append_argument(Argument*& end, const DeviceRows& rows) {
    append_bytes(end, Argument::kPointer, rows.memory);
    append_bytes(end, "ulong2", std::array<std::uint64_t, 2>{rows.offset, rows.pitch});
}
template <class T> void append_argument(Argument*& end, const ImageView<T>& view) {
    append_argument(end, view.bytes());
}
template <class T> void append_argument(Argument*& end, const Image<T>& image) {
    append_argument(end, image.bytes());
}
inline void append_argument(Argument*& end, const PictureView& view) {
    append_argument(end, view.bytes());
}
inline void append_argument(Argument*& end, const Picture& picture) {
    append_argument(end, picture.bytes());
}

} // namespace ocellus::detail
