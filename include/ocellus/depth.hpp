// Depth and disparity maps, and the points and surface normals that they describe.
#pragma once

#include <cstdint>
#include <variant>

#include <ocellus/camera.hpp>
#include <ocellus/export.hpp>
#include <ocellus/memory.hpp>
#include <ocellus/option_table.hpp>
#include <ocellus/queue.hpp>

namespace ocellus {

namespace detail {
/// No depth camera works wholly outside these, in metres. A map that does has the wrong scale.
constexpr double kMinPlausibleDepth = 0.04;
constexpr double kMaxPlausibleDepth = 300;
} // namespace detail

/// What the values of a map mean. Zero, negative and non-finite values are "no measurement", and so
/// is 65535 in 16-bit depth, where sensors saturate.
struct DepthEncoding {
    enum class Kind { Depth, Disparity };

    Kind kind = Kind::Depth;
    /// Stored value per metre, or per pixel of disparity. 0 takes the custom of the pixel type:
    /// 1000 for 16-bit depth, 256 for 16-bit disparity, else 1.
    double scale = 0;
    double stored_offset = 0;    ///< Taken off the stored value before it is scaled.
    double baseline = 0;         ///< Metres; disparity only.
    double disparity_offset = 0; ///< Pixels; disparity only.

    /// z along the optical axis, not range. TUM's maps have scale 5000.
    static DepthEncoding depth(double scale = 0) { return {Kind::Depth, scale, 0, 0, 0}; }

    /// The default scale suits KITTI (16-bit), 8-bit and float maps; OpenCV's matchers use 16.
    static DepthEncoding disparity(const StereoCamera& stereo, double scale = 0) {
        return {Kind::Disparity, scale, 0, stereo.baseline, stereo.disparity_offset};
    }

    /// Disparity stored as 256 d + 1.
    static DepthEncoding cityscapes(const StereoCamera& stereo) {
        return {Kind::Disparity, 256, 1, stereo.baseline, stereo.disparity_offset};
    }
};

/// A depth or disparity map on the device, with its meaning. A 16-bit image alone converts as
/// millimetres and a float image as metres. It does not own the pixels.
class OCELLUS_API DepthView {
public:
    using Pixels =
        std::variant<ImageView<std::uint8_t>, ImageView<std::uint16_t>, ImageView<float>>;

    DepthView(const ImageView<std::uint16_t>& image, const DepthEncoding& encoding = {});
    DepthView(const ImageView<float>& image, const DepthEncoding& encoding = {});
    /// 8-bit depth has no customary scale, so its encoding must name one.
    DepthView(const ImageView<std::uint8_t>& image, const DepthEncoding& encoding);

    const Pixels& pixels() const { return pixels_; }
    /// As given, with a scale of 0 replaced by the customary one.
    const DepthEncoding& encoding() const { return encoding_; }
    Size size() const;

private:
    Pixels pixels_;
    DepthEncoding encoding_;
};

/// z in metres; 0 without a measurement.
OCELLUS_API Image<float> depth_to_meters(Queue& queue, const DepthView& depth,
                                         const Intrinsics& camera, Image<float> reuse = {});

/// The point that each pixel sees, in the camera frame; NaN without a measurement. For disparity,
/// `camera` is the rectified left camera. Bit-identical on every device. Does not wait.
OCELLUS_API Image<Float3> depth_to_points(Queue& queue, const DepthView& depth,
                                          const Intrinsics& camera, Image<Float3> reuse = {});

struct DepthNormalOptions {
    /// Half the side of the window, 1 to 7 pixels. Wider is smoother, and rounds creases more.
    int radius = 4;
    /// A larger change of depth between neighbouring pixels, as a share of the depth, is an edge.
    float max_step = 0.03F;
};
OCELLUS_API OptionTable option_table(DepthNormalOptions& options);

/// Unit normals that face the camera (n . p < 0). Each is that of the least-squares plane through
/// the part of its window that lies on the pixel's side of every depth edge. NaN without a
/// measurement, or if that part is a single line of pixels. Bit-identical on every device. Does not
/// wait.
OCELLUS_API Image<Float3> depth_to_normals(Queue& queue, const DepthView& depth,
                                           const Intrinsics& camera,
                                           const DepthNormalOptions& options = {},
                                           Image<Float3> reuse = {});

} // namespace ocellus
