// A volume for a preview.
#pragma once

#include <opencv2/core/mat.hpp>

#include <ocellus/volume.hpp>

namespace ocellus::cli {

/// The three orthogonal slices through a volume's middle, side by side and true to scale. A volume
/// of one slice is just that slice, pixel for pixel.
class Slices {
public:
    Slices(Size3 size, Spacing spacing);

    /// `value_of(voxel)` for each pixel, and `ground` between the slices.
    template <class T, class ValueOf>
    cv::Mat_<T> sample(const ValueOf& value_of, const T& ground) const {
        cv::Mat_<T> canvas(canvas_, ground);
        for (const Panel& panel : panels_) {
            for (std::size_t y = 0; y < panel.rows.size(); ++y) {
                T* pixel = canvas[static_cast<int>(y)] + panel.left;
                for (const std::size_t column : panel.columns) {
                    *pixel++ = value_of(panel.rows[y] + column);
                }
            }
        }
        return canvas;
    }

    /// Writes on each slice which it is.
    void name(cv::Mat& canvas) const;

private:
    /// A pixel's voxel is the sum of its row's entry and its column's.
    struct Panel {
        int left;
        std::vector<std::size_t> rows;
        std::vector<std::size_t> columns;
        std::string name;
    };

    std::vector<Panel> panels_;
    cv::Size canvas_;
};

} // namespace ocellus::cli
