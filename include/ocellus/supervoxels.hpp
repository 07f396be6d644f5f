#pragma once

// Supervoxels: small connected regions of like values, in a volume or in a picture of many bands.
// docs/methods/supervoxels.md describes the method. A side has at most 2^20 voxels.

#include <ocellus/option_table.hpp>
#include <ocellus/volume.hpp>

#include <cstdint>
#include <optional>

namespace ocellus {

/// Voxels of one or more channels, which are data and no colours. They are interleaved, so the view
/// that it is made from is `channels` times as wide. A picture is a volume of one slice.
class OCELLUS_API BandsView {
public:
    enum class Type { Uint8, Uint16, Int16, Float32 };
    static constexpr int kMaxChannels = 64;

    BandsView() = default;
    BandsView(const VolumeView<std::uint8_t>& values, int channels = 1);
    BandsView(const VolumeView<std::uint16_t>& values, int channels = 1);
    BandsView(const VolumeView<std::int16_t>& values, int channels = 1);
    BandsView(const VolumeView<float>& values, int channels = 1);

    Type type() const { return type_; }
    int channels() const { return channels_; }
    Size3 size() const { return size_; }
    int slice_rows() const { return slice_rows_; }
    detail::DeviceRows bytes() const { return rows_; }

private:
    template <class T> BandsView(Type type, const VolumeView<T>& values, int channels);

    Type type_ = Type::Uint8;
    int channels_ = 1;
    Size3 size_;
    int slice_rows_ = 0;
    detail::DeviceRows rows_;
};

struct SupervoxelOptions {
    /// A supervoxel has about as many voxels as a cube of this side, or in one slice a square.
    int size = 16;
    /// If above 0, about this many supervoxels, in place of `size` but within its range. With a
    /// mask, about this many inside it.
    int count = 0;
    /// The difference in value, in hundredths of the range, that costs as much as a supervoxel's
    /// side. Higher gives more regular supervoxels, lower follows edges more closely.
    float compactness = 5;
    /// How often the centres move before the last assignment.
    int iterations = 5;
    /// Supervoxels are compact in these units.
    Spacing spacing;
    /// The range of the values, to which they are cut. An end that is not given is the least or
    /// the greatest value of any channel, within the mask.
    std::optional<double> low;
    std::optional<double> high;
    /// Voxels where it is 0 get the label -1, and their values have no effect. Empty: no mask.
    VolumeView<std::uint8_t> mask;
};
OCELLUS_API OptionTable option_table(SupervoxelOptions& options);

struct Supervoxels {
    /// 0 to count - 1, or -1 outside the mask and where a value is not finite. Every label is used,
    /// and is one region whose voxels are connected by their faces.
    Volume<std::int32_t> labels;
    int count = 0;
};

/// Divides the voxels into supervoxels. The labels are the same on every device. Waits.
OCELLUS_API Supervoxels supervoxels(Queue& queue, const BandsView& values,
                                    const SupervoxelOptions& options = {}, Supervoxels reuse = {});

} // namespace ocellus
