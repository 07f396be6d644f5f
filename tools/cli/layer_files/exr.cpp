// Hugin's HDR panoramas. A picture's data window is its box on the canvas.

#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStdIO.h>
#include <ImfThreading.h>

#include <array>

#include <opencv2/core.hpp>

#include "cli/files.hpp"
#include "cli/layer_files/formats.hpp"

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;

template <class Read> void with_input(const fs::path& file, const Read& read) {
    Imf::setGlobalThreadCount(cv::getNumThreads());
    try {
        Imf::InputFile input(file.u8string().c_str());
        read(input);
    } catch (const Iex::BaseExc& error) {
        fail(file, std::string("is a truncated or damaged OpenEXR file: ") + error.what());
    }
}

} // namespace

LayerFile describe_exr(const fs::path& file) {
    LayerFile layer;
    layer.file = file;
    layer.format = FileFormat::Exr;
    layer.type = ChannelType::Float32;
    with_input(file, [&](const Imf::InputFile& input) {
        const auto has = [&](const char* channel) {
            return input.header().channels().findChannel(channel) != nullptr;
        };
        const auto [first, last] = input.header().dataWindow();
        layer.box = checked_box(file, first.x, first.y, std::int64_t{last.x} - first.x + 1,
                                std::int64_t{last.y} - first.y + 1);
        layer.has_alpha = has("A");
        layer.is_grey = has("Y") && !has("RY") && !has("R");
        if (!layer.is_grey && !(has("R") && has("G") && has("B"))) {
            fail(file, "has neither the channels R, G and B nor Y alone");
        }
    });
    return layer;
}

void read_exr(const LayerFile& layer, const cv::Mat& rgba) {
    with_input(layer.file, [&](Imf::InputFile& input) {
        const Imath::Box2i window = input.header().dataWindow();
        if (window.size() + Imath::V2i(1) != Imath::V2i(rgba.cols, rgba.rows)) {
            fail(layer.file, "has changed since it was first opened");
        }
        const std::array names{layer.is_grey ? "Y" : "R", "G", "B", "A"};
        constexpr double kWhereMissing = 1;
        Imf::FrameBuffer slices;
        for (std::size_t i = 0; i < names.size(); ++i) {
            slices.insert(names.at(i),
                          Imf::Slice::Make(Imf::FLOAT, rgba.ptr<float>() + i, window,
                                           rgba.elemSize(), rgba.step[0], 1, 1, kWhereMissing));
        }
        input.setFrameBuffer(slices);
        input.readPixels(window.min.y, window.max.y);
    });
    if (layer.is_grey) {
        for (cv::Vec4f& pixel : cv::Mat_<cv::Vec4f>(rgba)) {
            pixel[1] = pixel[2] = pixel[0];
        }
    }
}

void write_exr(const fs::path& file, const cv::Mat& rgba, const PanoramaFile& how) {
    Imf::setGlobalThreadCount(cv::getNumThreads());
    const Imath::V2i first(how.position.x, how.position.y);
    const Imath::Box2i window(first, first + Imath::V2i(rgba.cols - 1, rgba.rows - 1));
    const auto half_of = [](float value) { return std::clamp<float>(value, -HALF_MAX, HALF_MAX); };
    Imf::StdOSStream stream;
    {
        Imf::RgbaOutputFile output(stream, Imf::Header(window, window), Imf::WRITE_RGBA);
        std::vector<Imf::Rgba> row(rgba.cols);
        output.setFrameBuffer(row.data() - first.x, 1, 0);
        for (int y = 0; y < rgba.rows; ++y) {
            for (int x = 0; x < rgba.cols; ++x) {
                const auto& pixel = rgba.at<cv::Vec4f>(y, x);
                row[x] = {half_of(pixel[0]), half_of(pixel[1]), half_of(pixel[2]), pixel[3]};
            }
            output.writePixels(1);
        }
    }
    io::write_file(file, stream.str());
}

} // namespace ocellus::cli
