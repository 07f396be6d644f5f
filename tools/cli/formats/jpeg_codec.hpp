// What pictures and panoramas share in their use of libjpeg.
#pragma once

#include <array>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

// jpeglib.h needs FILE declared first.
#include <jpeglib.h>

#include <jerror.h>

#include "cli/files.hpp"

namespace ocellus::cli {

/// libjpeg reports a failure by a callback that must not return, so each step that calls it runs
/// under attempt(), and holds nothing that needs a destructor.
template <class State> class JpegCodec {
public:
    explicit JpegCodec(std::filesystem::path file) : file_(std::move(file)) {
        state_.err = jpeg_std_error(&errors_);
        state_.client_data = this;
        errors_.error_exit = give_up;
        errors_.emit_message = give_up_if_pixels_are_lost;
        attempt([](State& state) {
            if constexpr (kReads) {
                jpeg_create_decompress(&state);
            } else {
                jpeg_create_compress(&state);
            }
        });
    }
    ~JpegCodec() { jpeg_destroy(common()); }
    JpegCodec(const JpegCodec&) = delete;
    JpegCodec& operator=(const JpegCodec&) = delete;
    JpegCodec(JpegCodec&&) = delete;
    JpegCodec& operator=(JpegCodec&&) = delete;

    template <class Step> void attempt(const Step& step) {
        if (setjmp(escape_) != 0) { // NOLINT(cert-err52-cpp)
            fail();
        }
        step(state_);
    }

    const State& state() const { return state_; }

private:
    static constexpr bool kReads = std::is_same_v<State, jpeg_decompress_struct>;

    j_common_ptr common() { return static_cast<j_common_ptr>(static_cast<void*>(&state_)); }

    [[noreturn]] static void give_up(j_common_ptr state) {
        // NOLINTNEXTLINE(cert-err52-cpp)
        std::longjmp(static_cast<JpegCodec*>(state->client_data)->escape_, 1);
    }

    // For these libjpeg only warns, and makes up the missing pixels.
    static void give_up_if_pixels_are_lost(j_common_ptr state, int level) {
        const int code = state->err->msg_code;
        if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER ||
                          code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC)) {
            give_up(state);
        }
    }

    [[noreturn]] void fail() {
        if (errors_.msg_code == JWRN_JPEG_EOF) {
            cli::fail(file_, "is a truncated JPEG file");
        }
        std::array<char, JMSG_LENGTH_MAX> cause{};
        errors_.format_message(common(), cause.data());
        const std::string what =
            kReads ? "is a damaged or unsupported JPEG file: " : "cannot be written: ";
        cli::fail(file_, what + cause.data());
    }

    std::filesystem::path file_;
    State state_{};
    jpeg_error_mgr errors_{};
    std::jmp_buf escape_{};
};

/// Owns the buffer that libjpeg grows.
class JpegInMemory {
public:
    explicit JpegInMemory(jpeg_compress_struct& state) : state_(&state) {
        jpeg_mem_dest(state_, &buffer_, &size_);
    }
    ~JpegInMemory() {
        state_->dest->term_destination(state_); // after a failure too, this tells where it now is
        std::free(buffer_);                     // NOLINT(cppcoreguidelines-no-malloc)
    }
    JpegInMemory(const JpegInMemory&) = delete;
    JpegInMemory& operator=(const JpegInMemory&) = delete;

    std::string_view bytes() const { return {reinterpret_cast<const char*>(buffer_), size_}; }

private:
    jpeg_compress_struct* state_;
    unsigned char* buffer_ = nullptr;
    unsigned long size_ = 0;
};

} // namespace ocellus::cli
