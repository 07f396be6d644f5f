#include "cli/command.hpp"
#include "cli/commands/enblend/request.hpp"
#include "cli/engine/common_options.hpp"
#include "cli/engine/shared_device.hpp"
#include "cli/files.hpp"
#include "cli/panorama_layers.hpp"

#include <ocellus/io/file.hpp>

#include <iostream>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;
using enblend::Selector;

std::vector<LayerFile> selected(std::vector<LayerFile> pages, Selector selector) {
    switch (selector) {
    case Selector::First:
        return {pages.front()};
    case Selector::Last:
        return {pages.back()};
    case Selector::Largest:
        return {*std::max_element(pages.begin(), pages.end(), [](const auto& a, const auto& b) {
            return a.box.area() < b.box.area();
        })};
    case Selector::None:
        return {};
    case Selector::All:
        break;
    }
    return pages;
}

std::vector<LayerFile> layers_in(const enblend::Input& input) {
    const fs::path& file = input.file;
    std::error_code ignored;
    if (!file.empty() && file.native().back() == ']' && !fs::exists(file, ignored)) {
        fail(file, "a selection of layers in brackets is not supported; --layer-selector is");
    }
    const std::vector<LayerFile> pages = list_layers(file);
    if (pages.empty()) {
        fail(file, "is no TIFF, PNG or OpenEXR file");
    }
    const std::vector<LayerFile> layers = selected(pages, input.selector);
    for (const LayerFile& layer : layers) {
        if (!layer.type) {
            fail(file, "has a kind of integer that is not supported; 8 and 16 bits without a sign "
                       "are, and floats");
        }
        if (!layer.has_alpha) {
            note(file.u8string() + " has no alpha channel, so all of it is blended");
        }
    }
    return layers;
}

/// Undoes main's choice for a stream of equal files. Blocks here are few, large and of many sizes,
/// and would leave holes in the heap.
void map_large_blocks() {
#ifdef __GLIBC__
    mallopt(M_MMAP_MAX, 1 << 16);
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TOP_PAD, 4 << 20);
#endif
}

/// The small copies of the layers leave such holes all the same.
void give_back_free_heap() {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

/// A picture of the device as the host sees it. On a CPU that takes no copy.
class MappedPicture {
public:
    MappedPicture(Queue& queue, const PictureView& picture)
        : words_(queue.map(ImageView<std::uint32_t>(
              picture.memory(),
              {picture.width() * static_cast<int>(picture.format().channel_bytes()),
               picture.height()},
              picture.pitch(), picture.offset()))),
          pixels_(picture.height(), picture.width(),
                  CV_MAKETYPE(depth_of(picture.format().type), 4), words_.data(), words_.stride()) {
    }

    const cv::Mat& pixels() const { return pixels_; }

private:
    MappedImage<std::uint32_t> words_;
    cv::Mat pixels_;
};

class Enblend final : public Command {
    bool read_own_arguments(const std::vector<std::string>& arguments) override {
        request_ = enblend::read_request(arguments);
        return true;
    }

    void declare(Options& /*options*/) override {}

    ExitStatus execute(const Options& /*options*/, const CommonOptions& /*common*/) override {
        if (!request_.answer.empty()) {
            std::cout << request_.answer << '\n';
            return ExitStatus::Done;
        }
        map_large_blocks();
        find_layers();
        find_canvas();
        { const io::OutputFile fails_now_if_it_cannot_be_made(request_.output); }
        CommonOptions common;
        common.device = request_.device;
        SharedDevice(common, true).lend({}, [&](Queue& queue) { write(queue, blend(queue)); });
        return ExitStatus::Done;
    }

    void find_layers() {
        for (const enblend::Input& input : request_.inputs) {
            if (std::error_code ignored; fs::equivalent(input.file, request_.output, ignored)) {
                throw UsageError(input.file.u8string() + " is both an input and the output");
            }
            const std::vector<LayerFile> found = layers_in(input);
            layers_.insert(layers_.end(), found.begin(), found.end());
        }
        if (layers_.empty()) {
            throw UsageError("no layer is given; see 'ocellus enblend --help'");
        }
    }

    void find_canvas() {
        canvas_ = request_.least_canvas;
        for (const LayerFile& layer : layers_) {
            canvas_ |= layer.box;
        }
        check_canvas({canvas_.width, canvas_.height});
        constexpr int kLongestJpegSide = 65500;
        if (format_named_by(request_.output) == FileFormat::Jpeg &&
            std::max(canvas_.width, canvas_.height) > kLongestJpegSide) {
            throw UsageError("a JPEG file's sides are at most " + std::to_string(kLongestJpegSide) +
                             " pixels; write a TIFF file");
        }
    }

    Picture blend(Queue& queue) const {
        StitchOptions options = request_.stitch;
        if (request_.wraps) {
            const bool is_whole_sphere = canvas_.width == 2 * canvas_.height;
            options.geometry.metric =
                is_whole_sphere ? DistanceMetric::Sphere : DistanceMetric::Wrap;
        }
        // A deeper output gains from blending at its depth.
        PixelFormat format{request_.depth.value_or(ChannelType::Uint8), ChannelOrder::Rgba};
        std::vector<Rect> boxes;
        for (const LayerFile& layer : layers_) {
            const cv::Rect box = layer.box - canvas_.tl();
            boxes.push_back({box.x, box.y, box.width, box.height});
            format.type = std::max(format.type, layer.type.value_or(format.type));
        }
        std::size_t pooled_area = 0;
        const auto load = [&](std::size_t index) {
            say("reading " + layers_[index].file.u8string());
            // The pool's blocks serve a layer that is a little smaller than the one they were for.
            const std::size_t area = boxes[index].size().area();
            if (area > pooled_area || area < pooled_area * 3 / 4) {
                give_back_idle_memory(queue);
                pooled_area = area;
            }
            give_back_free_heap();
            Picture picture = queue.picture(format, boxes[index].size());
            read_pixels(layers_[index], MappedPicture(queue, picture).pixels());
            return picture;
        };
        return stitch(queue, boxes, load, {canvas_.width, canvas_.height}, options).panorama;
    }

    void write(Queue& queue, const Picture& panorama) const {
        PanoramaFile how = request_.file;
        how.position = canvas_.tl();
        how.is_grey = std::all_of(layers_.begin(), layers_.end(), std::mem_fn(&LayerFile::is_grey));
        how.tags = common_tags(layers_, how.is_grey);

        give_back_idle_memory(queue);
        const MappedPicture mapped(queue, panorama);
        const int depth = depth_of(request_.depth.value_or(panorama.format().type));
        say("writing " + request_.output.u8string());
        write_panorama(request_.output, at_depth(mapped.pixels(), depth, request_.output), how);
    }

    static void give_back_idle_memory(Queue& queue) {
        queue.finish();
        queue.trim();
    }

    void say(const std::string& text) const {
        if (request_.is_verbose) {
            std::cerr << "ocellus: " << text << '\n';
        }
    }

    enblend::Request request_;
    std::vector<LayerFile> layers_;
    cv::Rect canvas_;
};

const Registration<Enblend> kEnblend("enblend", "Blend Hugin's layers, with enblend's arguments");

} // namespace
} // namespace ocellus::cli
