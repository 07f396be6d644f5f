#include "cli/commands/superpixels/labels.hpp"

#include "cli/pictures.hpp"

#include <ocellus/superpixels.hpp>

namespace ocellus::cli {

void write_labels(const Job& job, const cv::Mat& labels, std::size_t count,
                  std::optional<LabelFormat> format) {
    // In a 16-bit file this value means "none", so labels end one below it.
    constexpr std::size_t kNoLabelInPng = 65535;
    static_assert(static_cast<std::uint16_t>(kNoSuperpixel) == kNoLabelInPng);
    if (format != LabelFormat::Npy && count <= kNoLabelInPng) {
        cv::Mat_<std::uint16_t> narrow(labels.size());
        std::copy_n(labels.ptr<std::int32_t>(), narrow.total(), narrow[0]);
        write_picture(job.output("labels.png"), narrow);
        return;
    }
    const std::string too_many =
        std::to_string(count) + " superpixels are too many for the 16 bits of ";
    if (format == LabelFormat::Png) {
        throw FileError(too_many + job.output("labels.png").u8string() +
                        ": use --format npy, or a larger --size");
    }
    write_picture(job.output("labels.npy"), labels);
    if (!format) {
        note(job.label() + ": " + too_many + "a PNG, so they are in " +
             job.output("labels.npy").u8string());
    }
}

} // namespace ocellus::cli
