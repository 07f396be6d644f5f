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
};
OCELLUS_API OptionTable option_table(BlendOptions& options);

/// Blends the frames of a camera rig. It finds the seams once, and holds them on the device.
class OCELLUS_API Blender {
public:
    /// Takes the layers' places, sizes and coverage, and keeps no hold on their pictures.
    Blender(Queue& queue, const std::vector<PanoramaLayer>& layers, Size canvas,
            const BlendOptions& options = {});
    ~Blender();
    Blender(Blender&& other) noexcept;
    Blender& operator=(Blender&& other) noexcept;

    const Seams& seams() const;

    /// The panorama of one frame. `pictures` are in the layers' order and of their sizes, and share
    /// one format of 8 or 16 bits; their alpha, if any, is not read. The panorama has their depth,
    /// and is BGRA if they start with blue, else RGBA. It is opaque where a layer covers and zero
    /// elsewhere. Does not wait.
    Picture blend(Queue& queue, const std::vector<PictureView>& pictures, Picture reuse = {}) const;

private:
    struct Body;
    std::unique_ptr<Body> body_;
};

} // namespace ocellus
