#pragma once

#include "cli/depth_input.hpp"

namespace ocellus::cli {

/// --depth and the sensor's options, for a command whose inputs are the pictures.
class RgbdOptions {
public:
    /// Returns --depth, on which to call required().
    Option& declare(Options& options);

    [[nodiscard]] bool given() const { return depth_.given(); }

    /// For prepare(). Throws a UsageError, naming the depth, if it has no --camera.
    void check() const;

    /// Also brings `picture` to the map's size. Throws, naming the files, if their proportions
    /// differ, or if the map is a colour rendering or has no known scale.
    [[nodiscard]] DepthInput read(const Job& job, cv::Mat& picture) const;

private:
    Companion depth_;
    SensorOptions sensor_{/*called_depth=*/true};
};

} // namespace ocellus::cli
