// What pictures and panoramas share in their use of libpng.
#pragma once

#include <png.h>
#include <zlib.h>

#include <csetjmp>
#include <new>
#include <string>

#include <opencv2/core/mat.hpp>

namespace ocellus::cli {

/// libpng reports a failure by a callback that must not return, so each step that calls it runs
/// under attempt(), and holds nothing that needs a destructor.
class PngCodec {
public:
    enum class Direction { Read, Write };

    explicit PngCodec(Direction direction)
        : reads_(direction == Direction::Read),
          png_((reads_ ? png_create_read_struct
                       : png_create_write_struct)(PNG_LIBPNG_VER_STRING, &cause_, give_up, ignore)),
          info_(png_create_info_struct(png_)) {
        if (info_ == nullptr) {
            destroy();
            throw std::bad_alloc();
        }
    }
    ~PngCodec() { destroy(); }
    PngCodec(const PngCodec&) = delete;
    PngCodec& operator=(const PngCodec&) = delete;
    PngCodec(PngCodec&&) = delete;
    PngCodec& operator=(PngCodec&&) = delete;

    /// False if libpng gave up, for the reason in cause().
    template <class Step> [[nodiscard]] bool attempt(const Step& step) {
        if (setjmp(png_jmpbuf(png_)) != 0) { // NOLINT(cert-err52-cpp)
            return false;
        }
        step(png_, info_);
        return true;
    }

    png_structp png() const { return png_; }
    png_infop info() const { return info_; }
    const std::string& cause() const { return cause_; }

private:
    [[noreturn]] static void give_up(png_structp png, const char* cause) noexcept {
        *static_cast<std::string*>(png_get_error_ptr(png)) = cause;
        png_longjmp(png, 1);
    }
    static void ignore(png_structp /*png*/, const char* /*warning*/) {}

    void destroy() {
        if (reads_) {
            png_destroy_read_struct(&png_, &info_, nullptr);
        } else {
            png_destroy_write_struct(&png_, &info_);
        }
    }

    bool reads_;
    std::string cause_;
    png_structp png_;
    png_infop info_;
};

/// Sets the header and the compression for writing `pixels`, which have 8 or 16 bits.
inline void describe_for_png(png_structp png, png_infop info, const cv::Mat& pixels,
                             int color_type) {
    // These settings are the fastest, and pack the runs of labels and masks well.
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_set_compression_level(png, Z_BEST_SPEED);
    png_set_compression_strategy(png, Z_RLE);
    png_set_IHDR(png, info, static_cast<png_uint_32>(pixels.cols),
                 static_cast<png_uint_32>(pixels.rows), pixels.depth() == CV_16U ? 16 : 8,
                 color_type, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
}

} // namespace ocellus::cli
