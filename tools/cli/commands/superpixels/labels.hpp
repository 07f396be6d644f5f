#pragma once

#include "cli/command.hpp"

namespace ocellus::cli {

enum class LabelFormat { Png, Npy };

/// Writes a picture's `count` labels. If no `format` is asked for, it is a PNG if that holds them.
void write_labels(const Job& job, const cv::Mat& labels, std::size_t count,
                  std::optional<LabelFormat> format);

} // namespace ocellus::cli
