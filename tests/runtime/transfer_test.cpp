#include "catch.hpp"
#include "support/device.hpp"

#include <numeric>

using namespace ocellus;

namespace {

HostImage<std::int32_t> numbered(Size size) {
    HostImage<std::int32_t> image(size);
    std::iota(image.begin(), image.end(), 0);
    return image;
}

bool same_pixels(const HostView<std::int32_t>& a, const HostView<std::int32_t>& b) {
    bool same = a.size() == b.size();
    for (int y = 0; same && y < a.height(); ++y) {
        same = std::equal(a.row(y), a.row(y) + a.width(), b.row(y));
    }
    return same;
}

} // namespace

TEST_CASE("a region of the host reaches a region of the device and comes back") {
    Queue& queue = test::queue(GENERATE(Tuning::Gpu, Tuning::Cpu));
    // The last two need many staging pieces: of whole rows, and of parts of a row.
    const Size size = GENERATE(Size{1, 1}, Size{37, 5}, Size{2500, 1900}, Size{2200001, 2});
    const auto whole = numbered({size.width + 5, size.height + 2});
    const auto source = whole.region({2, 1, size.width, size.height});

    CHECK(same_pixels(queue.download(queue.upload(source)), source));

    const HostImage<std::int32_t> canvas(whole.size(), -1);
    const auto target = canvas.region({1, 2, size.width, size.height});
    queue.download(test::upload_padded(queue, source), target);
    CHECK(same_pixels(target, source));
    CHECK(std::count(canvas.begin(), canvas.end(), -1) ==
          static_cast<std::ptrdiff_t>(canvas.size().area() - size.area()));
}

TEST_CASE("fill and copy touch their region alone", "[small]") {
    Queue& queue = test::queue();
    const Rect box{2, 1, 5, 3};
    const auto first = queue.image<Rgb8>({9, 6});
    const auto second = queue.image<Rgb8>({11, 7});
    queue.fill(first, Rgb8{7, 7, 7});
    queue.fill(first.region(box), Rgb8{1, 2, 3});
    queue.fill(second, Rgb8{4, 5, 6});
    queue.copy(first.region({1, 1, 6, 3}), second.region({4, 3, 6, 3}));

    const auto result = queue.download(second);
    for (int y = 0; y < result.height(); ++y) {
        for (int x = 0; x < result.width(); ++x) {
            const bool copied = x >= 4 && x < 10 && y >= 3 && y < 6;
            const int inside = x == 4 ? 7 : 3;
            REQUIRE(result(x, y).b == (copied ? inside : 6));
        }
    }
}

TEST_CASE("a slice of a buffer is filled, uploaded and downloaded by itself") {
    Queue& queue = test::queue();
    const auto buffer = queue.upload(std::vector<std::uint16_t>{1, 2, 3, 4, 5, 6, 7});
    queue.fill(buffer.slice(1, 3), 300);
    const std::uint16_t nine = 9;
    queue.upload(&nine, buffer.slice(5, 1));
    CHECK(queue.download(buffer) == std::vector<std::uint16_t>{1, 300, 300, 300, 5, 9, 7});
    CHECK(queue.download(buffer.slice(4, 2)) == std::vector<std::uint16_t>{5, 9});
}

TEST_CASE("empty images and buffers pass through every transfer") {
    Queue& queue = test::queue();
    const auto image = queue.upload(HostImage<float>({0, 4}));
    queue.fill(image, 1.0F);
    CHECK(queue.download(image).size() == Size{0, 4});
    CHECK(queue.download(queue.upload(std::vector<int>())).empty());
    CHECK(queue.map(image).empty());
}

TEST_CASE("a mapped image shows the device's pixels and takes the host's") {
    Queue& queue = test::queue();
    const auto image = test::upload_padded(queue, numbered({6, 4}));
    {
        const auto mapped = queue.map(image);
        CHECK(mapped(5, 3) == 23);
        mapped(1, 2) = -7;
    }
    CHECK(queue.download(image)(1, 2) == -7);
}

TEST_CASE("regions side by side can be mapped and written at once") {
    Queue& queue = test::queue(GENERATE(Tuning::Gpu, Tuning::Cpu));
    const auto image = queue.upload(numbered({9, 4}));
    {
        const auto left = queue.map(image.region({0, 1, 3, 3}));
        const auto right = queue.map(image.region({6, 0, 3, 4}));
        queue.upload(numbered({3, 4}), image.region({3, 0, 3, 4}));
        CHECK(left(2, 2) == 29);
        left(1, 1) = -1;
        right(2, 2) = -2;
    }
    const auto found = queue.download(image);
    CHECK(std::vector<int>(&found(0, 2), &found(0, 3)) ==
          std::vector<int>{18, -1, 20, 6, 7, 8, 24, 25, -2});
}

TEST_CASE("events order one queue's uploads before another's downloads") {
    Queue& receiver = test::queue();
    Queue sender(receiver.context());
    const Size size{640, 480};
    const auto image = sender.image<std::int32_t>(size);
    const auto in = sender.pinned<std::int32_t>(size);
    const auto out = receiver.pinned<std::int32_t>(size);
    for (int frame = 0; frame < 5; ++frame) {
        std::iota(in.begin(), in.end(), frame);
        receiver.wait(sender.upload_async(in, image));
        const Event arrived = receiver.download_async(image, out);
        arrived.wait();
        CHECK(arrived.done());
        CHECK(same_pixels(in, out));
    }
}

TEST_CASE("a mapping that outlives its queue leaves no command running") {
    // Both use one OpenCL queue, so the fill stands before the unmapping.
    Queue& other = test::queue();
    auto pinned = Queue::adopt(other.context(), other.handle()).pinned<std::int32_t>({8, 8});
    const auto image = other.image<std::int32_t>({512, 512});
    other.fill(image, 1);
    const Event filled = other.mark();
    pinned = {};
    CHECK(filled.done());
}

TEST_CASE("views and transfers that do not fit are refused") {
    Queue& queue = test::queue();
    const auto image = queue.image<float>({8, 8});
    CHECK_THROWS_WITH(image.region({4, 4, 5, 1}), mentions("does not lie within 8x8"));
    CHECK_THROWS_WITH(ImageView<float>(image.memory(), {8, 800}), mentions("do not fit"));
    CHECK_THROWS_WITH(ImageView<float>(image.memory(), {8, 2}, 8), mentions("counts bytes"));
    CHECK_THROWS_WITH(ImageView<float>(image.memory(), {2, 2}, 32, 2), mentions("multiples of 4"));
    CHECK_THROWS_WITH(queue.image<float>({65536, 32768}), mentions("2^31"));
    CHECK_THROWS_AS(queue.upload(HostImage<float>({8, 7}), image), InvalidArgument);
    CHECK_THROWS_AS(queue.buffer<int>(3).slice(2, 2), InvalidArgument);
}
