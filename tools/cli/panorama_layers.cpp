#include "cli/panorama_layers.hpp"

#include "cli/command.hpp"
#include "cli/files.hpp"
#include "cli/text.hpp"

#include <ocellus/io/array.hpp>

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;

/// The shortest run of columns, going round the edge, that holds all of `covered`.
cv::Range columns_around(const cv::Mat& covered) {
    cv::Mat columns;
    cv::reduce(covered, columns, 0, cv::REDUCE_MAX);
    std::vector<cv::Point> used;
    cv::findNonZero(columns, used);
    cv::Range shortest(used.front().x, used.back().x + 1);
    for (std::size_t i = 1; i < used.size(); ++i) {
        const cv::Range around(used[i].x, used[i - 1].x + 1 + covered.cols);
        shortest = around.size() < shortest.size() ? around : shortest;
    }
    return shortest;
}

cv::Mat copy_around(const cv::Mat& whole, cv::Rect box) {
    const cv::Mat rows = whole.rowRange(box.y, box.br().y);
    if (box.br().x <= whole.cols) {
        return rows.colRange(box.x, box.br().x).clone();
    }
    cv::Mat joined;
    cv::hconcat(rows.colRange(box.x, whole.cols), rows.colRange(0, box.br().x - whole.cols),
                joined);
    return joined;
}

/// The canvas that the user or the files state, if any does.
std::optional<cv::Size> stated_canvas(const std::vector<LayerFile*>& layers,
                                      const CanvasRequest& request) {
    if (request.size) {
        return cv::Size(request.size->width, request.size->height);
    }
    std::optional<cv::Size> canvas;
    for (const LayerFile* layer : layers) {
        const auto own = layer->placement ? layer->placement->canvas : std::nullopt;
        if (own && canvas && own != canvas) {
            throw UsageError(layer->file.u8string() + " is for a canvas of " + size_text(*own) +
                             ", but earlier layers are for " + size_text(*canvas));
        }
        canvas = own ? own : canvas;
    }
    return canvas;
}

/// Each layer's offset. One that has none must be as large as the others, or as the canvas.
std::vector<cv::Point> offsets_of(const std::vector<LayerFile*>& layers,
                                  const std::optional<cv::Size>& canvas,
                                  const CanvasRequest& request) {
    const bool any_placed = std::any_of(layers.begin(), layers.end(),
                                        [](const LayerFile* layer) { return layer->placement; });
    if (any_placed && request.origin) {
        throw UsageError("--origin is for layers that have no offsets of their own");
    }
    const cv::Size common = any_placed && canvas ? *canvas : layers.front()->size;
    std::vector<cv::Point> offsets;
    for (const LayerFile* layer : layers) {
        if (!layer->placement && layer->size != common) {
            throw UsageError(layer->file.u8string() + " is " + size_text(layer->size) + ", not " +
                             size_text(common) + ", and has no position. Layers of different " +
                             "sizes need offsets: --offsets CSV with the columns file,x,y, or " +
                             "TIFF position tags as nona writes them");
        }
        offsets.push_back(layer->placement ? layer->placement->origin : cv::Point());
    }
    if (!any_placed && canvas) {
        offsets.assign(layers.size(), crop_origin({common.width, common.height},
                                                  {canvas->width, canvas->height}, request.origin));
    }
    return offsets;
}

void move_onto_canvas(LayerFile& layer, cv::Point offset, cv::Size canvas, bool closed) {
    const cv::Rect box(closed ? cv::Point(0, offset.y) : offset, layer.size);
    if ((box & cv::Rect({}, canvas)) != box) {
        throw UsageError(layer.file.u8string() + ", " + size_text(layer.size) + " at " +
                         std::to_string(offset.x) + "," + std::to_string(offset.y) +
                         ", does not fit the canvas of " + size_text(canvas));
    }
    // The file's two edges meet only if it is as wide as the canvas.
    if (layer.origin.x + layer.pixels.cols > layer.size.width && layer.size.width != canvas.width) {
        cv::Mat whole = cv::Mat::zeros(layer.pixels.rows, layer.size.width, layer.pixels.type());
        paste_around(layer.pixels, {layer.origin.x, 0}, whole);
        layer.pixels = whole;
        layer.origin.x = 0;
    }
    layer.origin += offset;
    layer.origin.x = (layer.origin.x % canvas.width + canvas.width) % canvas.width;
}

} // namespace

LayerFile read_layer(const fs::path& file, bool closed) {
    cv::Mat stored = read_stored(file);
    if (stored.channels() != 4) {
        fail(file, "has no alpha channel. A layer must be RGBA, transparent where its camera sees "
                   "nothing: save it as a PNG or TIFF with alpha");
    }
    if (stored.depth() != CV_8U && stored.depth() != CV_16U) {
        stored.convertTo(stored, CV_16U, UINT16_MAX / white_of(stored));
    }
    cv::Mat alpha;
    cv::extractChannel(stored, alpha, 3);
    const cv::Mat covered = alpha > std::floor(white_of(stored) / 2);

    LayerFile layer{file, stored.size(), read_placement(file), {}, {}};
    cv::Rect box = cv::boundingRect(covered);
    if (box.empty()) {
        return layer;
    }
    if (closed) {
        const cv::Range columns = columns_around(covered);
        box.x = columns.start;
        box.width = columns.size();
    }
    layer.pixels = copy_around(stored, box);
    layer.origin = box.tl();
    return layer;
}

cv::Point crop_origin(Size crop, Size canvas, const std::optional<std::array<int, 2>>& origin) {
    if (origin) {
        return {(*origin)[0], (*origin)[1]};
    }
    if (crop.height < canvas.height) {
        note("without --origin, the crop is taken to be in the middle of the canvas");
    }
    return {std::max(canvas.width - crop.width, 0) / 2,
            std::max(canvas.height - crop.height, 0) / 2};
}

void check_canvas(Size canvas) {
    if (canvas.area() > io::kMaxPicturePixels) {
        throw UsageError("the canvas is " + size_text(canvas) + ", past the limit of " +
                         std::to_string(io::kMaxPicturePixels) + " pixels");
    }
}

Size place_layers(std::vector<LayerFile>& layers, const CanvasRequest& request) {
    std::vector<LayerFile*> read;
    for (LayerFile& layer : layers) {
        if (!layer.file.empty()) {
            read.push_back(&layer);
        }
    }
    const std::optional<cv::Size> stated = stated_canvas(read, request);
    const std::vector<cv::Point> offsets = offsets_of(read, stated, request);

    // A canvas that nobody states reaches from the offsets' zero over all the layers.
    cv::Rect canvas({}, stated.value_or(cv::Size(1, 1)));
    for (std::size_t i = 0; !stated && i < read.size(); ++i) {
        canvas |= cv::Rect(offsets[i], read[i]->size);
    }
    check_canvas({canvas.width, canvas.height});
    if (!stated && request.closed && canvas.size() != read.front()->size) {
        note("without --canvas, the layers' extent of " + size_text(canvas.size()) +
             " is taken to be the whole panorama");
    }
    for (std::size_t i = 0; i < read.size(); ++i) {
        move_onto_canvas(*read[i], offsets[i] - canvas.tl(), canvas.size(), request.closed);
    }
    return {canvas.width, canvas.height};
}

void paste_around(const cv::Mat& part, cv::Point origin, cv::Mat& whole) {
    if (part.empty()) {
        return;
    }
    const int before_edge = std::min(part.cols, whole.cols - origin.x);
    part.colRange(0, before_edge).copyTo(whole({origin, cv::Size(before_edge, part.rows)}));
    if (before_edge < part.cols) {
        part.colRange(before_edge, part.cols)
            .copyTo(whole({0, origin.y, part.cols - before_edge, part.rows}));
    }
}

} // namespace ocellus::cli
