#include "cli/panorama_layers.hpp"

#include "cli/files.hpp"
#include "cli/layer_files/layer_files.hpp"
#include "cli/pictures.hpp"
#include "cli/text.hpp"

#include <ocellus/error.hpp>
#include <ocellus/io/array.hpp>

#include <algorithm>

namespace ocellus::cli {
namespace {

constexpr const char* kHowToGiveOffsets =
    "; give --offsets CSV with the columns file,x,y, or TIFF position tags as nona writes them";

/// The canvas that the files agree on. Empty if none states one.
Size common_canvas(const std::vector<HostLayer>& layers,
                   const std::vector<std::optional<cv::Size>>& file_canvases) {
    std::optional<cv::Size> canvas;
    for (std::size_t i = 0; i < layers.size(); ++i) {
        const std::optional<cv::Size>& own = file_canvases[i];
        if (own && canvas && own != canvas) {
            throw UsageError(layers[i].name + " is for a canvas of " + size_text(*own) +
                             ", but earlier layers are for " + size_text(*canvas));
        }
        canvas = own ? own : canvas;
    }
    return canvas ? Size{canvas->width, canvas->height} : Size();
}

} // namespace

HostLayer read_layer(const std::filesystem::path& file, bool closed) {
    const cv::Mat stored = read_stored(file);
    if (stored.channels() != 4) {
        fail(file, "has no alpha channel. A layer must be RGBA, transparent where its camera sees "
                   "nothing: save it as a PNG or TIFF with alpha");
    }
    const PixelFormat format{channel_type_of(stored.depth()), ChannelOrder::Bgra};
    HostLayer layer =
        crop_layer(format, stored.data, {stored.cols, stored.rows}, stored.step, closed);
    layer.name = file.u8string();
    return layer;
}

void check_canvas(Size canvas) {
    if (canvas.area() > io::kMaxPicturePixels) {
        throw UsageError("the canvas is " + size_text(canvas) + ", past the limit of " +
                         std::to_string(io::kMaxPicturePixels) + " pixels");
    }
}

Size place_on_canvas(std::vector<HostLayer>& layers,
                     const std::vector<std::optional<cv::Size>>& file_canvases,
                     const GeometryOption& flags) {
    const auto is_read = [](const HostLayer& layer) { return !layer.size.empty(); };
    const Size first = std::find_if(layers.begin(), layers.end(), is_read)->size;
    const bool any_placed = std::any_of(layers.begin(), layers.end(),
                                        [](const HostLayer& layer) { return layer.offset; });
    if (any_placed && flags.origin) {
        throw UsageError("--origin is for layers that have no offsets of their own");
    }
    const Size stated = flags.canvas ? *flags.canvas : common_canvas(layers, file_canvases);
    if (!any_placed) {
        flags.note_guessed_origin(first);
    }
    Size canvas;
    try {
        canvas = place_layers(layers, {stated, flags.origin, flags.closed()});
    } catch (const InvalidArgument& error) {
        const auto needs_offset = [&](const HostLayer& layer) {
            return is_read(layer) && !layer.offset && (any_placed || layer.size != first);
        };
        const bool offsets_help = std::any_of(layers.begin(), layers.end(), needs_offset);
        throw UsageError(std::string(error.what()) + (offsets_help ? kHowToGiveOffsets : ""));
    }
    check_canvas(canvas);

    if (stated.empty() && flags.closed() && canvas != first) {
        note("without --canvas, the layers' extent of " + size_text(canvas) +
             " is taken to be the whole panorama");
    }
    return canvas;
}

} // namespace ocellus::cli
