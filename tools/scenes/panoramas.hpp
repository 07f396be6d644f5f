#pragma once

// Layers of panoramas, and their true seams.

#include "scenes/distances.hpp"

#include <ocellus/seams.hpp>

namespace ocellus::scenes {

/// A layer that is 255 where it covers. It may run over the canvas's right edge.
struct HostLayer {
    Mask coverage;
    int x = 0;
    int y = 0;

    /// Where a pixel of the canvas lies in the layer, if it is in its box.
    std::optional<Pixel> locate(Size canvas, int canvas_x, int canvas_y) const;
    bool covers(Size canvas, int canvas_x, int canvas_y) const;
};

/// The pixels of an equirectangular canvas within `radius` of a point, all in degrees.
HostLayer spherical_cap(Size canvas, double longitude, double latitude, double radius);

/// An ellipse that fills the box.
HostLayer ellipse_layer(Rect box);

/// Layers on the device, with the images that they view.
struct DeviceLayers {
    DeviceLayers(Queue& queue, const std::vector<HostLayer>& host_layers);

    std::vector<Image<std::uint8_t>> images;
    std::vector<PanoramaLayer> layers;
};

/// A layer with colours. Its alpha is 0 or 255.
struct Photo {
    HostImage<Rgba8> pixels;
    int x = 0;
    int y = 0;

    Rect box() const { return {x, y, pixels.width(), pixels.height()}; }
    /// All zero outside the layer.
    Rgba8 at(Size canvas, int canvas_x, int canvas_y) const;
};

/// The colour, from 40 to 190, of a world with detail at every scale. It is the same everywhere.
Rgba8 landscape(int x, int y);

/// What the layer covers of the landscape.
Photo photo_of(const HostLayer& layer, Size canvas);

/// Three photos in a row, with noise, in which patches of the landscape have shifted by parallax.
std::vector<Photo> hand_held_photos(Size canvas);

/// Photos on the device, with the images that they view.
struct DevicePhotos {
    DevicePhotos(Queue& queue, const std::vector<Photo>& photos);

    std::vector<Image<Rgba8>> images;
    std::vector<PanoramaLayer> layers;
};

/// Whether each pixel that a photo covers has an owner that covers it, and no other has one.
bool owners_cover(const std::vector<Photo>& photos, const HostImage<std::uint16_t>& owners);

/// Along all seams, the distance between the colours of the two photos that meet, or 100 where one
/// of them ends (Kwatra et al., 2003).
double seam_cost(const std::vector<Photo>& photos, const HostImage<std::uint16_t>& owners,
                 bool closed = false);

/// The definition of seams, in double precision over brute-force distances.
class TrueSeams {
public:
    TrueSeams(std::vector<HostLayer> layers, Size canvas, const DistanceGeometry& geometry);

    /// Pi, or the canvas's diagonal.
    double greatest_distance() const { return greatest_; }
    /// Each layer's depth at a pixel, or -1 if it does not cover it.
    std::vector<double> depths(int x, int y) const;
    /// The weights for those depths. Where they are all 0, the first of the deepest takes all.
    static std::vector<double> weights(const std::vector<double>& depths, double width,
                                       double power);
    std::vector<double> weights(const std::vector<double>& depths, double feather) const;

private:
    std::vector<HostLayer> layers_;
    Size canvas_;
    double greatest_;
    std::vector<BruteForce> searches_;
};

} // namespace ocellus::scenes
