#include "readers.hpp"

#include <algorithm>

extern "C" {
#include <libavformat/avformat.h>
}

namespace ocellus::codecs {
namespace {

// Lengths are rounded, and the last packet may not say how long it lasts.
constexpr double kLeastShare = 0.9;
constexpr double kSlackSeconds = 0.25;

struct Closer {
    void operator()(AVFormatContext* container) const { avformat_close_input(&container); }
    void operator()(AVPacket* packet) const { av_packet_free(&packet); }
};

/// What the packets of a file add up to.
struct Contents {
    std::int64_t stored_frames = 0;
    std::int64_t shown_frames = 0; ///< An edit list hides those before a cut.
    std::int64_t video_ticks = 0;
    double seconds = 0; ///< Where the longest stream ends.
};

Contents read_packets(AVFormatContext* container, int video) {
    Contents contents;
    const std::unique_ptr<AVPacket, Closer> packet(av_packet_alloc());
    while (packet && av_read_frame(container, packet.get()) >= 0) {
        const std::int64_t start = std::max({packet->pts, packet->dts, std::int64_t{0}});
        const double tick = av_q2d(container->streams[packet->stream_index]->time_base);
        contents.seconds =
            std::max(contents.seconds,
                     tick * (static_cast<double>(start) + static_cast<double>(packet->duration)));
        if (packet->stream_index == video) {
            ++contents.stored_frames;
            contents.shown_frames += (packet->flags & AV_PKT_FLAG_DISCARD) == 0 ? 1 : 0;
            contents.video_ticks = std::max(contents.video_ticks, start);
        }
        av_packet_unref(packet.get());
    }
    return contents;
}

} // namespace

std::optional<std::int64_t> count_frames(const std::string& absolute_path) {
    AVFormatContext* opened = nullptr;
    if (avformat_open_input(&opened, absolute_path.c_str(), nullptr, nullptr) < 0) {
        return std::nullopt;
    }
    const std::unique_ptr<AVFormatContext, Closer> container(opened);
    avformat_find_stream_info(opened, nullptr);
    const int video = av_find_best_stream(opened, AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
    if (video < 0) {
        return std::nullopt;
    }
    const Contents contents = read_packets(opened, video);
    const double stated_seconds = static_cast<double>(opened->duration) / AV_TIME_BASE;
    bool is_whole = contents.seconds + kSlackSeconds >= kLeastShare * stated_seconds;
    // AVI states no length but a count of ticks, in which a frame may last several.
    if (std::string_view(opened->iformat->name) == "avi") {
        is_whole = static_cast<double>(contents.video_ticks + 1) >=
                   kLeastShare * static_cast<double>(opened->streams[video]->nb_frames);
    } else if (const int indexed = avformat_index_get_entries_count(opened->streams[video]);
               opened->streams[video]->nb_frames > 0) {
        is_whole = contents.stored_frames >= indexed;
    }
    return is_whole ? std::optional(contents.shown_frames) : std::nullopt;
}

} // namespace ocellus::codecs
