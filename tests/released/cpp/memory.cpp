// Pixels and elements on the host and on the device, and the ways between them.

#include <ocellus/host_image.hpp>
#include <ocellus/memory.hpp>
#include <ocellus/picture.hpp>
#include <ocellus/queue.hpp>
#include <ocellus/types.hpp>

#include "check.hpp"

#include <array>
#include <memory>
#include <numeric>
#include <type_traits>
#include <vector>

namespace released {
using namespace ocellus;

static_assert(Size{3, 2}.width == 3 && Size{3, 2}.height == 2 && Size{3, 2}.area() == 6);
static_assert(Size{}.empty() && Size{} == Size{0, 0} && Size{3, 2} != Size{2, 3});
constexpr Rect kBox{1, 2, 3, 4};
static_assert(kBox.x == 1 && kBox.y == 2 && kBox.width == 3 && kBox.height == 4);
static_assert(kBox.size() == Size{3, 4} && Rect{}.size().empty());
static_assert(sizeof(Float2) == 8 && Float2{1, 2}.x == 1 && Float2{1, 2}.y == 2);
static_assert(sizeof(Float3) == 12 && Float3{1, 2, 3}.z == 3);
static_assert(sizeof(Float4) == 16 && Float4{1, 2, 3, 4}.w == 4);
static_assert(Rgb<float>{1, 2, 3}.r == 1 && Rgb8{1, 2, 3}.g == 2 && Bgr<float>{1, 2, 3}.b == 1);
static_assert(Rgba<float>{1, 2, 3, 4}.a == 4 && Bgra<float>{1, 2, 3, 4}.r == 3);
static_assert(PixelFormat{} == PixelFormat{ChannelType::Uint8, ChannelOrder::Gray});
static_assert(PixelFormat{} != PixelFormat{ChannelType::Uint8, ChannelOrder::Rgb});
static_assert(std::is_same_v<BufferView<int>::Element, ImageView<int>::Element>);

/// 4 x 3, holding 0 to 11.
HostImage<int> counting() {
    HostImage<int> image(Size{4, 3});
    std::iota(image.begin(), image.end(), 0);
    return image;
}

void host_images() {
    const HostImage<int> image = counting();
    CHECK(image.size() == Size{4, 3} && image.width() == 4 && image.height() == 3);
    CHECK(image.stride() == 16 && image.row(1) == image.data() + 4 && image(1, 2) == 9);
    CHECK(!image.empty() && image.owner() && HostImage<int>().empty() && HostView<int>().empty());
    CHECK(HostImage<int>({2, 2}, 7)(1, 1) == 7);

    HostImage<int> copy;
    copy = image;
    CHECK(copy.data() == image.data());
    const HostView<const int> constant = image.view();
    CHECK(constant.region({1, 1, 2, 2})(1, 1) == 10);
    CHECK(HostView<int>(image.data(), {2, 3}, 16)(1, 2) == 9);
    CHECK(HostView<int>(image.data(), {2, 3})(1, 2) == 5);
    CHECK(throws<InvalidArgument>([&] { image.region({3, 0, 2, 1}); }));
}

void buffers(Queue& queue) {
    const std::vector<int> values{1, 2, 3, 4};
    const Buffer<int> buffer = queue.upload(values);
    CHECK(buffer.size() == 4 && buffer.offset() == 0 && !buffer.empty() && buffer.owner());
    CHECK(Buffer<int>().empty() && BufferView<int>().empty());
    CHECK(queue.download(buffer.view()) == values);
    CHECK(queue.download(buffer.first(2)) == std::vector{1, 2});
    CHECK(queue.download(BufferView<int>(buffer.memory(), 2)) == std::vector{1, 2});
    CHECK(queue.download(BufferView<int>(buffer.memory(), 2, 8)) == std::vector{3, 4});
    CHECK(!Buffer<int>(buffer.memory(), 4).owner());
    CHECK(Buffer<int>(buffer.memory(), 4, buffer.owner()).owner() == buffer.owner());

    const Buffer<int> other = queue.buffer<int>(4);
    queue.fill(other, 9);
    queue.copy(queue.upload(values.data() + 2, 1), other.slice(1, 1));
    queue.upload(values.data(), other.slice(2, 2));
    std::array<int, 4> back{};
    queue.download(other, back.data());
    CHECK(back == std::array{9, 3, 1, 2});
}

void images(Queue& queue) {
    const Image<int> image = queue.upload(counting());
    CHECK(image.size() == Size{4, 3} && image.width() == 4 && image.height() == 3);
    CHECK(!image.empty() && Image<int>().empty() && ImageView<int>().empty());
    const ImageView<int> part = image.region({1, 1, 2, 2});
    CHECK(part.memory() == image.memory() && part.pitch() == 16 && part.offset() == 20);
    CHECK(queue.download(ImageView<int>(image.memory(), {2, 2}, 16, 20))(1, 1) == 10);
    CHECK(!Image<int>(part).owner() && Image<int>(image.view(), image.owner()).owner());

    const Image<int> other = queue.image<int>({4, 3});
    queue.fill(other, -1);
    queue.copy(part, other.region({0, 0, 2, 2}));
    queue.upload(counting().region({0, 0, 4, 1}), other.region({0, 2, 4, 1}));
    {
        const MappedImage<int> mapped = queue.map(other);
        CHECK(mapped(0, 0) == 5 && mapped(3, 0) == -1 && MappedImage<int>().empty());
        mapped(3, 1) = 77;
    }
    const HostImage<int> back(other.size());
    queue.download(other, back);
    CHECK(back(3, 1) == 77 && back(3, 2) == 3);
}

void asynchronous_transfers(Queue& queue) {
    const PinnedImage<int> in = queue.pinned<int>({4, 3});
    const PinnedImage<int> out = queue.pinned<int>({4, 3});
    std::iota(in.begin(), in.end(), 0);
    const Image<int> image = queue.image<int>({4, 3});
    const Event sent = queue.upload_async(in, image);
    queue.download_async(image, out).wait();
    CHECK(sent.done() && out(3, 2) == 11 && PinnedImage<int>().empty());
    const Buffer<int> two = queue.upload(std::vector{8, 9});
    queue.download_async(two, out).wait();
    CHECK(out(1, 0) == 9 && out(2, 0) == 2);
}

void pictures(Queue& queue) {
    const PixelFormat grey{ChannelType::Uint8, ChannelOrder::Gray};
    const std::array<std::uint8_t, 8> bytes{0, 1, 2, 3, 4, 5, 6, 7};
    const Picture picture = queue.upload(grey, bytes.data(), {4, 2});
    CHECK(picture.size() == Size{4, 2} && picture.width() == 4 && picture.height() == 2);
    CHECK(!picture.empty() && Picture().empty() && PictureView().empty() && !picture.as<float>());
    const PictureView part = picture.region({1, 1, 2, 1});
    CHECK(part.memory() == picture.memory() && part.pitch() == 4 && part.offset() == 5);
    CHECK(!Picture(part).owner() && Picture(picture.view(), picture.owner()).owner());
    CHECK(PictureView(grey, picture.memory(), {4, 2}).pitch() == 4);

    std::array<std::uint8_t, 8> back{};
    queue.download(PictureView(grey, picture.memory(), {2, 2}, 4, 1), back.data());
    CHECK(back[0] == 1 && back[3] == 6);
    queue.download(queue.upload(grey, bytes.data(), {1, 2}, 4), back.data(), 7);
    CHECK(back[0] == 0 && back[7] == 4);
}

template <class Pixel> void has_format(Queue& queue, ChannelType type, ChannelOrder order) {
    const Picture picture = queue.image<Pixel>({2, 2});
    const PixelFormat format = picture.format();
    CHECK(format.type == type && format.order == order && format.pixel_bytes() == sizeof(Pixel));
    CHECK(format.channels() * format.channel_bytes() == sizeof(Pixel));
    const Picture made = queue.picture(format, {2, 2});
    const std::optional<ImageView<Pixel>> typed = made.as<Pixel>();
    CHECK(typed && PictureView(*typed).format() == format);
}

void pixel_types(Queue& queue) {
    has_format<std::uint8_t>(queue, ChannelType::Uint8, ChannelOrder::Gray);
    has_format<Rgb8>(queue, ChannelType::Uint8, ChannelOrder::Rgb);
    has_format<Bgr8>(queue, ChannelType::Uint8, ChannelOrder::Bgr);
    has_format<Rgba8>(queue, ChannelType::Uint8, ChannelOrder::Rgba);
    has_format<Bgra8>(queue, ChannelType::Uint8, ChannelOrder::Bgra);
    has_format<std::uint16_t>(queue, ChannelType::Uint16, ChannelOrder::Gray);
    has_format<Rgb16>(queue, ChannelType::Uint16, ChannelOrder::Rgb);
    has_format<Bgr16>(queue, ChannelType::Uint16, ChannelOrder::Bgr);
    has_format<Rgba16>(queue, ChannelType::Uint16, ChannelOrder::Rgba);
    has_format<Bgra16>(queue, ChannelType::Uint16, ChannelOrder::Bgra);
    has_format<float>(queue, ChannelType::Float32, ChannelOrder::Gray);
    has_format<Rgb32f>(queue, ChannelType::Float32, ChannelOrder::Rgb);
    has_format<Bgr32f>(queue, ChannelType::Float32, ChannelOrder::Bgr);
    has_format<Rgba32f>(queue, ChannelType::Float32, ChannelOrder::Rgba);
    has_format<Bgra32f>(queue, ChannelType::Float32, ChannelOrder::Bgra);
}

} // namespace released

int main() {
    ocellus::Queue queue{ocellus::Context()};
    released::host_images();
    released::buffers(queue);
    released::images(queue);
    released::asynchronous_transfers(queue);
    released::pictures(queue);
    released::pixel_types(queue);
    return released::exit_status();
}
