#pragma once

#include <ocellus/seams.hpp>

#include <memory>

namespace ocellus {

enum class BlendMethod {
    /// The weighted mean of the layers.
    Feather,
    /// Each band of detail is mixed over a width of its own scale, which hides differences of
    /// exposure without doubling edges. It works best with little or no feather.
    Multiband,
};

struct BlendOptions {
    SeamOptions seams;
    BlendMethod blend = BlendMethod::Feather;
    /// Multiband: how often the picture is halved, from 1 to 12. 0 chooses by the layers' sizes.
    int levels = 0;
    /// Evens out exposure and white balance, by the overlaps of the pictures that the Blender is
    /// made with. Seams are found after that.
    bool gain = false;
};
OCELLUS_API OptionTable option_table(BlendOptions& options);

/// Blends the frames of a camera rig. It finds the seams once, and holds them on the device.
class OCELLUS_API Blender {
public:
    /// Takes the layers' places, sizes and coverage, and keeps no hold on their pictures. With
    /// BlendOptions::gain it waits.
    Blender(Queue& queue, const std::vector<PanoramaLayer>& layers, Size canvas,
            const BlendOptions& options = {});
    ~Blender();
    Blender(Blender&& other) noexcept;
    Blender& operator=(Blender&& other) noexcept;

    const Seams& seams() const;
    /// What each layer's channels are multiplied by: all 1 without BlendOptions::gain.
    const std::vector<Rgb32f>& gains() const;

    /// The panorama of one frame. `pictures` are in the layers' order and of their sizes, and share
    /// one format; their alpha, if any, is not read. The panorama has their depth, and is BGRA if
    /// they start with blue, else RGBA. It is opaque where a layer covers and zero elsewhere.
    /// Floats are not clipped. Does not wait.
    Picture blend(Queue& queue, const std::vector<PictureView>& pictures, Picture reuse = {}) const;

private:
    struct Body;
    std::unique_ptr<Body> body_;
};

} // namespace ocellus
