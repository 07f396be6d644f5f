// The command's own parsers, and its code around libpng, libjpeg and libtiff.
#include "fuzz.hpp"

#include "cli/engine/folder.hpp"
#include "cli/engine/pairing.hpp"
#include "cli/formats/formats.hpp"
#include "cli/layer_files/layer_files.hpp"
#include "cli/options.hpp"
#include "cli/pictures.hpp"
#include "cli/volumes/stack.hpp"
#include "io/text.hpp"

#include <ocellus/io/file.hpp>
#include <ocellus/io/side_files.hpp>

#include <opencv2/core.hpp>

#include <algorithm>
#include <sstream>

namespace ocellus::fuzz {
namespace {

using namespace cli;

std::vector<std::string> lines_of(const Path& file) {
    std::istringstream text(io::detail::read_text(file));
    std::vector<std::string> lines;
    for (std::string line; std::getline(text, line);) {
        lines.push_back(line);
    }
    return lines;
}

void check_picture(const Path& file) {
    const cv::Mat picture = read_picture(file);
    expect(!picture.empty() && (picture.channels() == 1 || picture.channels() == 3),
           "a picture is grey or colour");
    const cv::Mat mask = read_mask(file);
    expect(mask.type() == CV_8UC1 && mask.size() == picture.size(), "a mask has the same size");
    expect(read_depth(file).channels() == 1, "a depth map has one channel");
}

// A few packed bytes can stand for a large picture, for which tools/fuzz.sh leaves no memory.
void fuzz_picture(const Path& file) {
    try {
        static_cast<void>(read_placement(file));
        check_picture(file);
    } catch (const cv::Exception& error) {
        expect(error.code == cv::Error::StsNoMem, error.what());
    }
}

// OpenCV decodes the pixels of WebP, and of the BMP files that have no bit fields.
void fuzz_containers(const Path& file) {
    const std::string bytes = io::read_file(file);
    if (bytes.rfind("BM", 0) == 0) {
        check_bmp_size(file, bytes);
    }
    const int orientation = inspect_webp(file, bytes);
    expect(orientation >= 1 && orientation <= 8, "the orientation is one of EXIF's eight");
}

// A TIFF stack reserves the addresses that its tags promise, though it touches only what it reads.
void fuzz_stack(const Path& file) {
    try {
        const Stack stack = read_stack(file, {true, true});
        expect(stack.values.count() == stack.frame.size.voxels() * stack.channels,
               "each voxel has its values");
    } catch (const std::bad_alloc&) {
    }
}

void fuzz_layers(const Path& file) {
    constexpr double kMostPixels = 1 << 20;
    for (const LayerFile& layer : list_layers(file)) {
        expect(!layer.box.empty(), "a layer has pixels");
        if (layer.type && 1.0 * layer.box.width * layer.box.height <= kMostPixels) {
            read_pixels(layer, cv::Mat(layer.box.size(), CV_MAKETYPE(depth_of(*layer.type), 4)));
        }
    }
}

void fuzz_offsets(const Path& file) {
    expect(io::detail::read_offsets(file, {"a.png", "left/b.tif"}).size() == 2,
           "each layer has an offset");
}

// Each line is a file's name.
void fuzz_names(const Path& file) {
    const std::vector<std::string> lines = lines_of(file);
    const std::vector<Path> files(lines.begin(), lines.end());
    const Catalog catalog("", files, Role::Depth);
    Options running;
    running.output("crop*.png", "");
    for (const Path& name : files) {
        const std::string stem = name.stem().string();
        expect(split_role(stem).rest.size() <= stem.size(), "a role word is only taken away");
        expect(timestamp_of(stem).value_or(0) >= 0, "a time is a number");
        expect(!catalog.find(stem, name.parent_path(), "").empty(), "a name pairs with itself");
        expect(!is_preview(name) || is_earlier_output(name, running), "a preview is an output");
        expect(xml_text(stem).find('<') == std::string::npos, "a name is no markup");
    }
}

// Each line is the value of every kind of option.
void fuzz_options(const Path& file) {
    int count = 1;
    std::size_t amount = 0;
    float weight = 0;
    Size size{1, 1};
    std::array<double, 3> point{};
    Options options;
    options.add("--count", count, "").range(1);
    options.add("--amount", amount, "");
    options.add("--weight", weight, "");
    options.add("--size", size, "");
    options.add("--point", point, "");
    for (const std::string& line : lines_of(file)) {
        for (const Option& option : options.list) {
            try {
                option.assign(line);
            } catch (const UsageError&) {
                continue;
            }
            expect(count >= 1 && std::isfinite(weight) && !size.empty(), "values are in range");
        }
    }
}

} // namespace

std::vector<Target> command_targets() {
    return {{"png", "input", fuzz_picture},         {"jpeg", "input", fuzz_picture},
            {"tiff", "input", fuzz_picture},        {"array_picture", "input", fuzz_picture},
            {"bmp", "input", fuzz_picture},         {"containers", "input", fuzz_containers},
            {"offsets", "input.csv", fuzz_offsets}, {"names", "input.txt", fuzz_names},
            {"options", "input.txt", fuzz_options}, {"stack", "input", fuzz_stack},
            {"layers", "input", fuzz_layers}};
}

} // namespace ocellus::fuzz
