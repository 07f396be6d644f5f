// Disparity from a stereo pair, and the rectification that comes before it. See docs/stereo.md.
#pragma once

#include <array>
#include <string>

#include <ocellus/camera.hpp>
#include <ocellus/export.hpp>
#include <ocellus/option_table.hpp>
#include <ocellus/queue.hpp>

namespace ocellus {

struct StereoOptions {
    /// Disparities from `min_disparity` up to, but not including, `max_disparity` are searched:
    /// 1024 at most. The left picture's column x is the right one's x - disparity.
    int min_disparity = 0;
    int max_disparity = 128;
    /// 4 follows the rows and columns both ways, and 8 the diagonals too.
    int paths = 4;
    /// What a path pays for a change of one pixel of disparity, and for a jump. A match costs 0 to
    /// 30. At an edge of the left picture a jump costs less, down to `small_penalty`.
    int small_penalty = 20;
    int large_penalty = 110;
    /// A match must cost less, by this share, than any that is over a pixel from it.
    float uniqueness = 0.05F;
    /// How many pixels the right picture's choice may differ from the left one's.
    int left_right_tolerance = 1;
    /// A patch of disparity needs this many clear matches, which cost under half of any rival.
    int speckle_size = 40;
    /// Neighbours that differ by no more than this many pixels are of one patch.
    float speckle_range = 1;
};
OCELLUS_API OptionTable option_table(StereoOptions& options);

/// Throws InvalidArgument, naming the option, if `stereo` would.
OCELLUS_API void validate(const StereoOptions& options);

/// The left picture's disparity in pixels, in steps of 1/256, and NaN where there is none. The
/// pictures are rectified, of one size, and at most 2^17 pixels a side. With
/// DepthEncoding::disparity the result is a DepthView. Bit-identical on every device. Does not
/// wait.
OCELLUS_API Image<float> stereo(Queue& queue, const PictureView& left, const PictureView& right,
                                const StereoOptions& options = {}, Image<float> reuse = {});

/// Throws InvalidArgument, naming the cause, if the pair is swapped, is not rectified, or shows two
/// scenes. Returns a warning if much of it lies outside the options' range, and else "". A pair
/// with too little texture to tell passes. Waits.
OCELLUS_API std::string check_pair(Queue& queue, const PictureView& left, const PictureView& right,
                                   const StereoOptions& options = {});

/// Two cameras as they were calibrated: right point = rotation * left point + translation. These
/// are OpenCV's R and T.
struct StereoRig {
    Intrinsics left, right;
    std::array<double, 9> rotation = {1, 0, 0, 0, 1, 0, 0, 0, 1}; ///< Row by row.
    std::array<double, 3> translation = {0, 0, 0};                ///< Metres.
};

/// How a raw pair becomes a rectified one.
struct Rectification {
    struct Side {
        Intrinsics raw;
        /// Rectified point = rotation * raw point, row by row: OpenCV's R1 or R2, and R in ROS.
        std::array<double, 9> rotation = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    };

    Side left, right;
    StereoCamera camera; ///< Of the rectified pair.
    Size size;           ///< Of the rectified pictures.
};

/// Turns both cameras as little as it can, and picks the widest view, of 120 degrees at most, that
/// pictures of `size` fill. Throws InvalidArgument unless the right camera stands to the right.
OCELLUS_API Rectification rectification_of(const StereoRig& rig, Size size);

struct RectifiedPair {
    Picture left, right; ///< In the raw pictures' formats; black where those do not reach.
    Rectification rectification;
    Size raw_size;
};

/// Resamples a raw pair bilinearly. Bit-identical on every device. Does not wait.
OCELLUS_API RectifiedPair rectify_pair(Queue& queue, const PictureView& left,
                                       const PictureView& right, const Rectification& rectification,
                                       RectifiedPair reuse = {});

/// As above, but without disparity where either raw picture does not reach.
OCELLUS_API Image<float> stereo(Queue& queue, const RectifiedPair& pair,
                                const StereoOptions& options = {}, Image<float> reuse = {});

} // namespace ocellus
