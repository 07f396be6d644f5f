#include "cli/stereo_input.hpp"

#include "cli/engine/inputs.hpp"
#include "cli/files.hpp"
#include "cli/pictures.hpp"

#include <ocellus/error.hpp>
#include <ocellus/io/rectification.hpp>
#include <ocellus/opencv.hpp>

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;

/// The name that a left picture's right one would have, if the name tells the side.
std::optional<fs::path> mirrored_name(const fs::path& left) {
    std::string name = left.filename().u8string();
    for (const auto& [from, to] : {std::pair<std::string_view, const char*>("left", "right"),
                                   {"Left", "Right"},
                                   {"LEFT", "RIGHT"},
                                   {"im0", "im1"},
                                   {"_L.", "_R."},
                                   {"_l.", "_r."}}) {
        if (const std::size_t at = name.rfind(from); at != std::string::npos) {
            return fs::u8path(name.replace(at, from.size(), to));
        }
    }
    return std::nullopt;
}

/// The library names options as C++ and Python spell them.
std::string with_flags(std::string message) {
    for (const auto& [option, flag] :
         {std::pair<std::string_view, const char*>("min_disparity", "--min-disparity"),
          {"max_disparity", "--max-disparity"},
          {"stereo: ", ""}}) {
        if (const std::size_t at = message.find(option); at != std::string::npos) {
            message.replace(at, option.size(), flag);
        }
    }
    return message;
}

void check(Queue& queue, const PairInput& pair, const PictureView& left, const PictureView& right) {
    try {
        const std::string warning =
            pair.is_checked ? check_pair(queue, left, right, pair.matching) : "";
        if (!warning.empty()) {
            note("warning: " + pair.label + ": " + with_flags(warning));
        }
    } catch (const InvalidArgument& fault) {
        throw InvalidArgument(with_flags(fault.what()) +
                              (pair.rectification
                                   ? "; it was rectified by --camera, which may be another rig's; "
                                     "give --rectified if the pictures are rectified already"
                                   : ""));
    }
}

} // namespace

cv::Size PairInput::disparity_size() const {
    return rectification ? cv::Size(rectification->size.width, rectification->size.height)
                         : left.size();
}

void PairOptions::declare(Options& options, bool is_required) {
    Option& right = right_.declare(options, "--right", FileKind::Picture, "The right pictures");
    const std::size_t first = options.list.size();
    options.add_table(option_table(matching_));
    options["--paths"].shown_as("4|8");
    options.add("--no-check", is_unchecked_,
                "Match a pair even if it seems to be swapped or not rectified");
    right.is_required = is_required;
    for (std::size_t flag = first; !is_required && flag < options.list.size(); ++flag) {
        options.list[flag].needs("--right");
    }
}

fs::path PairOptions::right_file(const Job& job) const {
    if (const auto name = mirrored_name(job.file())) {
        fs::path file = right_.path() / job.input().branch / *name;
        if (std::error_code ignored; fs::is_regular_file(file, ignored)) {
            return file;
        }
    }
    return right_.file_for(job);
}

PairInput PairOptions::read(const Job& job, const CameraOption& camera) const {
    const cv::Mat left = job.picture();
    const fs::path right = right_file(job);
    if (std::error_code ignored; fs::equivalent(job.file(), right, ignored)) {
        fail(job.file(), "is given as both the left picture and the right one");
    }
    PairInput pair{job.label(), left, read_picture(right), matching_, !is_unchecked_};
    require_same_size(pair.left, job.file(), pair.right, right);
    if (camera.given()) {
        const Size size{pair.left.cols, pair.left.rows};
        const io::Calibration calibration = camera.calibration_for(job);
        std::string unit_note;
        pair.rectification =
            io::read_rectification(camera.files_for(job), size, camera.options(), &unit_note);
        pair.camera = pair.rectification ? pair.rectification->camera : calibration.stereo(size);
        if (!unit_note.empty()) {
            note(unit_note);
        }
    }
    return pair;
}

MatchedPair match_pair(Queue& queue, const PairInput& pair) {
    const Picture left = upload_picture(queue, pair.left);
    const Picture right = upload_picture(queue, pair.right);
    if (!pair.rectification) {
        check(queue, pair, left, right);
        return {stereo(queue, left, right, pair.matching), left};
    }
    const RectifiedPair rectified = rectify_pair(queue, left, right, *pair.rectification);
    check(queue, pair, rectified.left, rectified.right);
    return {stereo(queue, rectified, pair.matching), rectified.left};
}

} // namespace ocellus::cli
