// Two passes over the layers. The first keeps a small copy of each, on which the gains and the
// seams are found. The second adds each layer's bands to the canvas. It goes back the way that the
// first came, so that one picture need not be loaded again.

#include "image/blend/gain.hpp"
#include "image/blend/multiband.hpp"
#include "primitives/pictures.hpp"
#include "runtime/option_table.hpp"

#include <ocellus/stitch.hpp>

namespace ocellus {
namespace {

using detail::grid_over;
using detail::items;
using detail::LayerSet;

constexpr const char* kName = "stitch";

/// How often the copies are halved.
int shift_of_copies(const std::vector<Rect>& boxes, Size canvas, int seam_pixels) {
    const std::size_t most = std::max<std::size_t>(seam_pixels, canvas.area() / 4);
    std::size_t pixels = 0;
    for (const Rect& box : boxes) {
        pixels += box.size().area();
    }
    int shift = 0;
    while (pixels >> 2 * shift > most) {
        ++shift;
    }
    return shift;
}

DistanceGeometry shrunk(DistanceGeometry geometry, int side) {
    geometry.canvas = grid_over(geometry.canvas, side);
    geometry.first_row /= side;
    return geometry;
}

int levels_of(const std::vector<Rect>& boxes, int asked) {
    const int usual = detail::default_levels(boxes);
    return asked > 0 ? std::min(asked, usual) : std::max(usual + asked, 1);
}

class Stitcher {
public:
    Stitcher(Queue& queue, const std::vector<Rect>& boxes, const LayerLoader& load, Size canvas,
             const StitchOptions& options)
        : queue_(queue), boxes_(boxes), load_(load), options_(options),
          surface_(queue, kName, canvas, options.geometry),
          program_(queue, "image/blend/stitch.cl") {
        detail::require_between(kName, "the number of layers", static_cast<double>(boxes.size()), 0,
                                kNoOwner);
        for (std::size_t i = 0; i < boxes.size(); ++i) {
            detail::checked_area(boxes[i].size());
            detail::check_layer_box(kName, surface_, boxes[i], i);
            if (!boxes[i].size().empty()) {
                filled_.push_back(static_cast<int>(i));
            }
        }
        shift_ = shift_of_copies(boxes, canvas, options.seam_pixels);
    }

    Stitched run() {
        result_.owners = queue_.image<std::uint16_t>(surface_.size());
        queue_.fill(result_.owners, kNoOwner);
        copies_.resize(boxes_.size());
        pictures_.resize(boxes_.size());
        for (const int layer : filled_) {
            copy_layer(layer);
        }
        const Image<std::uint16_t> cell_owners = find_cell_owners();
        copies_.clear();
        if (shift_ > 0) {
            queue_.trim(); // the blend, which takes the most memory, has no use for those blocks
        }

        const PixelFormat format = format_.value_or(PixelFormat{{}, ChannelOrder::Rgba});
        result_.panorama = queue_.picture(format, surface_.size());
        if (!surface_.size().empty()) {
            // Sums on the second level would take as much memory as a panorama of 8 bits.
            const int levels = levels_of(boxes_, options_.levels);
            const detail::Multiband bands(queue_, surface_, format, levels, std::min(levels, 2),
                                          result_.panorama);
            for (auto layer = filled_.rbegin(); layer != filled_.rend(); ++layer) {
                blend_layer(*layer, cell_owners, bands);
            }
            bands.collapse(result_.owners);
        }
        return std::move(result_);
    }

private:
    Picture load(int layer) {
        Picture picture = load_(layer);
        const std::string name = "picture " + std::to_string(layer);
        detail::require_same_size(kName, name, picture.size(), "its box", boxes_[layer].size());
        detail::require(picture.format().channels() == 4, kName, name + " is not RGBA or BGRA");
        detail::require(!format_ || format_ == picture.format(), kName,
                        name + " differs from the earlier ones in depth or channels");
        format_ = picture.format();
        return picture;
    }

    LayerSet coverage_of(int layer, const PictureView& picture) const {
        const PanoramaLayer placed{picture, boxes_[layer].x, boxes_[layer].y};
        return {queue_, kName, {placed}, surface_.size(), options_.geometry};
    }

    Rect cells_of(int layer) const {
        return detail::cells_of(boxes_[layer], surface_.size(), 1 << shift_);
    }

    void copy_layer(int layer) {
        const Picture picture = load(layer);
        if (shift_ == 0 || layer == filled_.back()) {
            pictures_[layer] = picture;
        }
        if (shift_ == 0) {
            copies_[layer] = picture;
            return;
        }
        const LayerSet own = coverage_of(layer, picture);
        const Rect cells = cells_of(layer);
        const auto words = static_cast<int>(picture.format().pixel_bytes() / sizeof(std::uint32_t));
        copies_[layer] = queue_.picture(picture.format(), cells.size());
        program_.launch("shrink_layer", items(cells.size()), picture, words, own.boxes[0],
                        surface_.size(), shift_, cells, copies_[layer]);
        program_.launch("mark_covered", items(picture.size()), own.boxes[0], own.coverage, layer,
                        surface_.size().width, result_.owners);
    }

    Image<std::uint16_t> find_cell_owners() {
        std::vector<PanoramaLayer> layers(boxes_.size());
        for (const int layer : filled_) {
            layers[layer] = {copies_[layer], cells_of(layer).x, cells_of(layer).y};
        }
        const int side = 1 << shift_;
        const Size size = grid_over(surface_.size(), side);
        SeamOptions hard;
        hard.geometry = shrunk(options_.geometry, side);
        hard.method = options_.method;
        hard.feather = 0;
        const LayerSet set(queue_, kName, layers, size, hard.geometry);
        result_.gains = options_.gain ? detail::find_gains(queue_, set, layers)
                                      : detail::unit_gains(layers.size());
        const Seams seams =
            detail::find_seams(queue_, kName, set, {layers, result_.gains}, hard, {});
        auto spread = queue_.image<std::uint16_t>(size);
        program_.launch("spread_owners", items(size), seams.owners, size, spread);
        return spread;
    }

    void blend_layer(int layer, const ImageView<std::uint16_t>& cell_owners,
                     const detail::Multiband& bands) {
        const Picture picture =
            pictures_[layer].empty() ? load(layer) : std::move(pictures_[layer]);
        const LayerSet own = coverage_of(layer, picture);
        const auto weights = queue_.image<std::uint16_t>(picture.size());
        program_.launch("claim_pixels", items(picture.size()), own.boxes[0], own.coverage, layer,
                        surface_.size().width, shift_, cell_owners, result_.owners, weights);
        bands.add(picture, result_.gains[layer], own.boxes[0], own.coverage, weights);
    }

    Queue& queue_;
    const std::vector<Rect>& boxes_;
    const LayerLoader& load_;
    const StitchOptions& options_;
    detail::Surface surface_;
    detail::Program program_;
    int shift_ = 0;
    std::optional<PixelFormat> format_;
    std::vector<int> filled_; ///< The layers that have pixels.
    std::vector<Picture> copies_;
    std::vector<Picture> pictures_; ///< Those that are kept for the second pass.
    Stitched result_;
};

} // namespace

OptionTable option_table(StitchOptions& options) {
    const OptionTable own{
        detail::gain_option(options.gain),
        OptionInfo("levels", &options.levels,
                   "At most this many halvings; if negative, that many fewer than usual")
            .range(-detail::kMaxLevels, detail::kMaxLevels),
        OptionInfo("seam_pixels", &options.seam_pixels,
                   "The most that all the copies have on which seams are found")
            .in("pixels")
            .range(1),
    };
    return detail::joined({detail::seam_surface_options(options.geometry, options.method), own});
}

Stitched stitch(Queue& queue, const std::vector<Rect>& boxes, const LayerLoader& load, Size canvas,
                const StitchOptions& options) {
    detail::check_options(kName, options);
    return Stitcher(queue, boxes, load, canvas, options).run();
}

} // namespace ocellus
