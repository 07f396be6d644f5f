#include "cli/depth_input.hpp"

#include "cli/files.hpp"
#include "cli/text.hpp"

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;

// "disp0" and "disp_occ" are disparity, but "display" is not.
bool names_disparity(const std::string& name) {
    constexpr std::string_view kShort = "disp";
    for (auto at = name.find(kShort); at != std::string::npos; at = name.find(kShort, at + 1)) {
        const char next = name[at + kShort.size()];
        if (next < 'a' || next > 'z' || next == 's') {
            return true;
        }
    }
    return name.find("disparit") != std::string::npos;
}

/// What the file's name says, else its folder's, else the scale that its calibration gives.
std::optional<MapContent> told_content(const fs::path& file, const io::Calibration& calibration) {
    for (const fs::path& part : {file.filename(), file.parent_path().filename()}) {
        const std::string name = to_lower(part.u8string());
        if (names_disparity(name)) {
            return MapContent::Disparity;
        }
        if (name.find("depth") != std::string::npos) {
            return MapContent::Depth;
        }
    }
    if (calibration.depth_scale) {
        return MapContent::Depth;
    }
    return calibration.disparity_scale ? std::optional(MapContent::Disparity) : std::nullopt;
}

MapContent guess_content(const fs::path& file, const io::Calibration& calibration,
                         bool called_depth) {
    const std::optional<MapContent> told = told_content(file, calibration);
    if (!told && !called_depth && calibration.baseline) {
        // Disparity that is read as depth can still show a plane, and give a map that looks right.
        fail(file, "a stereo camera's map may hold depth or disparity; give --input");
    }
    if (told == MapContent::Disparity || calibration.baseline) {
        note(std::string("taking the maps for ") +
             (told == MapContent::Disparity ? "disparity" : "depth") + "; --input says otherwise");
    }
    return told.value_or(MapContent::Depth);
}

/// "1/5000 m". A scale of 0 stands for the `customary` unit.
std::string unit_text(double scale, const char* customary, const std::string& unit) {
    if (scale == 0) {
        return customary;
    }
    return scale == 1 ? unit : "1/" + number_text(static_cast<float>(scale)) + ' ' + unit;
}

} // namespace

void SensorOptions::declare(Options& options) {
    camera_.declare(options);
    options.choice("--input", content_,
                   {{"depth", MapContent::Depth},
                    {"disparity", MapContent::Disparity},
                    {"cityscapes", MapContent::Cityscapes}},
                   "What the maps hold; else told from their names and the calibration");
    camera_.declare_baseline(options);
    options
        .add("--scale", scale_,
             "Stored value per metre, or per pixel of disparity; else the calibration's, else 1000 "
             "for 16-bit depth, 256 for 16-bit disparity and 1 for floats")
        .positive();
}

void SensorOptions::check(const std::string& maps) const {
    if (!camera_.given()) {
        throw UsageError("no intrinsics for " + maps + ": give the calibration with --camera");
    }
}

io::Calibration SensorOptions::calibration_for(const Job& job) const {
    try {
        return camera_.calibration_for(job, std::nullopt);
    } catch (const FileError&) {
        if (!scale_) {
            throw;
        }
        return camera_.calibration_for(job); // --scale settles a depth unit that is in doubt
    }
}

DepthInput SensorOptions::interpret(const Job& job, const fs::path& file,
                                    const cv::Mat& map) const {
    const Size size{map.cols, map.rows};
    const io::Calibration calibration = calibration_for(job);
    const MapContent content =
        content_ ? *content_ : guess_content(file, calibration, called_depth_);
    if (content == MapContent::Depth) {
        if (map.depth() == CV_8U && !scale_) {
            fail(file, "has 8 bits, so it is more likely a rendering than depth; if it "
                       "is depth, give --scale");
        }
        const double scale = scale_.value_or(calibration.depth_scale.value_or(0));
        note_reading("depth in " + unit_text(scale, map.depth() == CV_16U ? "mm" : "m", "m"));
        return {file, map, DepthEncoding::depth(scale), calibration.intrinsics(size)};
    }
    const StereoCamera stereo = calibration.stereo(size);
    DepthEncoding encoding =
        content == MapContent::Cityscapes
            ? DepthEncoding::cityscapes(stereo)
            : DepthEncoding::disparity(stereo, calibration.disparity_scale.value_or(0));
    encoding.scale = scale_.value_or(encoding.scale);
    note_reading("disparity in " +
                 unit_text(encoding.scale, map.depth() == CV_16U ? "1/256 px" : "px", "px") +
                 ", baseline " + number_text(static_cast<float>(stereo.baseline)) + " m");
    return {file, map, encoding, stereo.left};
}

DeviceDepth upload_depth(Queue& queue, const cv::Mat& map, const DepthEncoding& encoding) {
    if (map.depth() == CV_8U) {
        return {queue.upload(view<std::uint8_t>(map)), encoding};
    }
    if (map.depth() == CV_16U) {
        return {queue.upload(view<std::uint16_t>(map)), encoding};
    }
    return {queue.upload(view<float>(map)), encoding};
}

} // namespace ocellus::cli
