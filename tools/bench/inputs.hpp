#pragma once

// The workloads' pictures and clouds. Where OpenCV is absent, PNG and JPEG cannot be read.

#include "bench/bench.hpp"

namespace ocellus::bench {

constexpr Size kFullHd{1920, 1080};

HostImage<Bgr8> read_color(const std::filesystem::path& file);
/// A one-channel file's stored values.
HostImage<std::uint16_t> read_values(const std::filesystem::path& file);
/// The finite points of a cloud.
std::vector<Float3> read_points(const std::filesystem::path& file);

/// `rgb` has packed rows.
HostImage<Bgr8> to_bgr(const HostView<const Rgb8>& rgb);

/// As cv::INTER_CUBIC does it.
HostImage<Bgr8> resize(const HostImage<Bgr8>& source, Size size);

/// The photograph behind the picture workloads, or a sample, brought to `size`.
HostImage<Bgr8> photograph(Row& row, Size size = kFullHd);

/// Pictures of 481x321 from BSDS500, or a sample, one below the other. Upright ones are transposed,
/// and all are used again until there are `count`.
HostImage<Bgr8> small_photographs(Row& row, int count);

} // namespace ocellus::bench
