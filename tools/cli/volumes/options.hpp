// The flags with which `distance` and `superpixels` take volumes.
#pragma once

#include "cli/command.hpp"
#include "cli/volumes/stack.hpp"

namespace ocellus::cli {

class VolumeOptions {
public:
    /// --volume and --spacing. With --volume, folders are searched for .npy files too.
    void declare(Options& options);

    /// If every input is NIfTI, that stands for --volume. Checks the number of spacings.
    void prepare(const Run& run);

    /// Whether all inputs are volumes.
    bool is_on() const { return is_on_; }
    bool takes(const Job& job) const { return is_on_ || is_nifti(job.file()); }

    /// Of a picture: that of --spacing, else 1.
    Spacing picture_spacing() const;

    /// Of a volume: that of --spacing, else the file's. It notes one that is missing, and refuses
    /// one that is zero. `frame` is left with the result.
    Spacing settle_spacing(const Job& job, Frame& frame) const;

private:
    bool is_on_ = false;
    std::vector<double> spacing_;
};

} // namespace ocellus::cli
