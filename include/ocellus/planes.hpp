#pragma once

// Planes and clean depth from a depth map, and a picture registered to it if there is one.
// docs/methods/planes.md describes the method.
//
// Noise is that of a triangulating sensor: the standard deviation of z is `depth_noise` * z^2, so
// that is the deviation at 1 m, in metres. A first-generation Kinect has about 0.0015.

#include <ocellus/depth.hpp>
#include <ocellus/export.hpp>
#include <ocellus/superpixels.hpp>

#include <cstdint>

namespace ocellus {

struct DepthFilterOptions {
    int radius = 2;         ///< Half the side of the window: 1 to 7 pixels.
    float space_sigma = 2;  ///< Pixels.
    float color_sigma = 30; ///< Distance in 8-bit RGB levels.
    /// Depths count for less from 3 deviations apart, and not at all from 12.
    float depth_noise = 0.0015F;
    /// A pixel without depth continues the surface in its window that is most like it in colour.
    bool fill_holes = false;
};
OCELLUS_API OptionTable option_table(DepthFilterOptions& options);

/// The joint bilateral filter: smooths depth, but not across edges of depth or of `picture`.
/// Returns z in metres, and 0 where there is none. Bit-identical on every device. Does not wait.
OCELLUS_API Image<float> filter_depth(Queue& queue, const PictureView& picture,
                                      const DepthView& depth, const Intrinsics& camera,
                                      const DepthFilterOptions& options = {},
                                      Image<float> reuse = {});

/// The label of a pixel that lies on no plane.
constexpr std::int32_t kNoPlane = -1;

struct PlaneOptions {
    /// 0.0001 to 1; or 0 to measure it in each frame, taking at least 0.001.
    float depth_noise = 0;
    /// Regions merge if the plane refitted to both is within this many deviations of each (RMS).
    float merge_tolerance = 2;
    /// A pixel lies on a plane, and is snapped to it, within this many deviations.
    float snap_tolerance = 3.5F;
    /// A region whose surface turns by more degrees than this about its mean (RMS) is curved.
    float max_bend = 8;
    /// The least share of the picture that a plane covers: 0.0005 to 1.
    float min_share = 0.0025F;
    /// Pixels on no plane go through filter_depth; otherwise their depth is left alone.
    bool smooth = false;
};
OCELLUS_API OptionTable option_table(PlaneOptions& options);

/// The points p of the camera frame with normal . p + distance = 0.
struct Plane {
    Float3 normal;       ///< Of unit length, facing the camera.
    float distance;      ///< From the camera, in metres; positive.
    std::int32_t pixels; ///< How many have its label. They need not be connected.
};

struct Planes {
    /// An index into `planes`, or kNoPlane.
    Image<std::int32_t> labels;
    /// The largest first.
    Buffer<Plane> planes;
    /// z in metres: the plane's where there is one. 0 without a measurement.
    Image<float> depth;
    /// The plane's where there is one, else those of depth_to_normals.
    Image<Float3> normals;
    /// The noise that was given or measured.
    float depth_noise = 0;

    int count() const { return static_cast<int>(planes.size()); }
};

/// Finds the planes of a scene by merging up to about 1,200 superpixels, and snaps depth to them.
/// Points nearer than 3.2 cm lie on no plane. Bit-identical on every device. Waits for the counts.
OCELLUS_API Planes planes(Queue& queue, const PictureView& picture, const DepthView& depth,
                          const Intrinsics& camera, const PlaneOptions& options = {},
                          Planes reuse = {});

/// The same from depth alone.
OCELLUS_API Planes planes(Queue& queue, const DepthView& depth, const Intrinsics& camera,
                          const PlaneOptions& options = {}, Planes reuse = {});

/// The same from the caller's superpixels of the picture, at most 65,535 of them.
OCELLUS_API Planes planes_from_superpixels(Queue& queue, const Superpixels& superpixels,
                                           const PictureView& picture, const DepthView& depth,
                                           const Intrinsics& camera,
                                           const PlaneOptions& options = {}, Planes reuse = {});

} // namespace ocellus
