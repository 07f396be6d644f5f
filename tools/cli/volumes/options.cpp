#include "cli/volumes/options.hpp"

#include <algorithm>

#include "cli/files.hpp"

namespace ocellus::cli {
namespace {

bool has_three_numbers(const std::string& text) {
    try {
        return !Option().numbers(text, 3, false).empty();
    } catch (const UsageError&) {
        return false;
    }
}

} // namespace

void VolumeOptions::declare(Options& options) {
    Option& volume = options.add("--volume", is_on_,
                                 "The inputs are TIFF stacks or .npy volumes; NIfTI implies it");
    volume.assign = [this, &options](const std::string& /*text*/) {
        is_on_ = true;
        options.input_kind = FileKind::Volume;
    };
    Option& spacing = options.list.emplace_back();
    spacing.names = "--spacing";
    spacing.help = "The distance between neighbours along each axis; else a volume's own, or 1";
    spacing.list_length = 2;
    spacing.longest_list = 3;
    spacing.positive().shown_as("X,Y[,Z]").assign = [this, &spacing](const std::string& text) {
        spacing_ = spacing.numbers(text, has_three_numbers(text) ? 3 : 2, false);
    };
}

void VolumeOptions::prepare(const Run& run) {
    const std::vector<std::filesystem::path> files = run.files();
    if (spacing_.size() == 3 && !is_on_ && std::none_of(files.begin(), files.end(), is_nifti)) {
        throw UsageError("--spacing with three numbers needs --volume");
    }
    if (spacing_.size() == 2 && is_on_) {
        throw UsageError("--volume needs three numbers in --spacing: X,Y,Z");
    }
    is_on_ = is_on_ || std::all_of(files.begin(), files.end(), is_nifti);
}

Spacing VolumeOptions::picture_spacing() const {
    return spacing_.empty() ? Spacing() : Spacing{spacing_[0], spacing_[1], spacing_[0]};
}

Spacing VolumeOptions::settle_spacing(const Job& job, Frame& frame) const {
    const std::size_t axes = frame.size.depth > 1 ? 3 : 2;
    if (!spacing_.empty()) {
        if (spacing_.size() < axes) {
            fail(job.file(), "is a volume, which needs three numbers in --spacing: X,Y,Z");
        }
        std::copy(spacing_.begin(), spacing_.end(), frame.spacing.begin());
        frame.unit.clear();
    }
    std::string missing;
    std::string used;
    for (std::size_t axis = 0; axis < axes; ++axis) {
        const double step = frame.spacing.at(axis).value_or(1);
        if (!(step > 0 && std::isfinite(step))) {
            fail(job.file(), "has a spacing of " + number_text(step) + " along " + "xyz"[axis] +
                                 "; give the true one with --spacing X,Y,Z");
        }
        if (!frame.spacing.at(axis)) {
            missing += std::string(missing.empty() ? "" : ", ") + "xyz"[axis];
        }
        frame.spacing.at(axis) = step;
        used += (axis > 0 ? "," : "") + number_text(static_cast<float>(step));
    }
    if (!missing.empty()) {
        note(job.label() + " states no spacing along " + missing + ", so " + used +
             " is taken; --spacing X,Y,Z gives another");
    }
    return {frame.spacing[0].value_or(1), frame.spacing[1].value_or(1),
            frame.spacing.at(axes == 3 ? 2 : 0).value_or(1)};
}

} // namespace ocellus::cli
