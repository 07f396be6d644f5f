#include "bench/inputs.hpp"

#include "scenes/image_checks.hpp"
#include "scenes/scene.hpp"

#include <ocellus/io/array.hpp>
#include <ocellus/io/cloud.hpp>

#ifdef OCELLUS_HAS_OPENCV
#include <opencv2/imgcodecs.hpp>
#endif

#include <array>
#include <cmath>
#include <cstring>

namespace ocellus::bench {
namespace {

/// Height x width, or height x width x RGB.
io::Array read_array(const std::filesystem::path& file) {
#ifdef OCELLUS_HAS_OPENCV
    if (file.extension() == ".png" || file.extension() == ".jpg") {
        const cv::Mat stored = cv::imread(file.string(), cv::IMREAD_ANYDEPTH | cv::IMREAD_ANYCOLOR);
        io::Array array;
        array.element = stored.depth() == CV_8U ? io::Element::UInt8 : io::Element::UInt16;
        array.shape = {static_cast<std::size_t>(stored.rows),
                       static_cast<std::size_t>(stored.cols)};
        array.bytes.resize(stored.total() * stored.elemSize());
        cv::Mat target(stored.size(), stored.type(), array.bytes.data());
        if (stored.channels() == 3) {
            array.shape.push_back(3);
            cv::mixChannels(stored, target, {0, 2, 1, 1, 2, 0});
        } else {
            stored.copyTo(target);
        }
        return array;
    }
#endif
    return file.extension() == ".npy" ? io::read_npy(file) : io::read_netpbm(file);
}

Size size_of(const io::Array& array) {
    return {static_cast<int>(array.shape[1]), static_cast<int>(array.shape[0])};
}

/// The four source pixels of a resized one, along one axis.
struct Taps {
    std::array<int, 4> places;
    std::array<float, 4> weights;
};

/// Keys's cubic with a = -0.75, as cv::INTER_CUBIC has it, so that the peers' figures compare.
std::vector<Taps> cubic_taps(int from, int to) {
    constexpr double kA = -0.75;
    std::vector<Taps> all(static_cast<std::size_t>(to));
    for (int i = 0; i < to; ++i) {
        const double center = (i + 0.5) * from / to - 0.5;
        for (int tap = 0; tap < 4; ++tap) {
            const int place = static_cast<int>(std::floor(center)) - 1 + tap;
            const double d = std::abs(place - center);
            all[i].places[tap] = std::clamp(place, 0, from - 1);
            all[i].weights[tap] = static_cast<float>(d <= 1 ? ((kA + 2) * d - (kA + 3)) * d * d + 1
                                                            : kA * (((d - 5) * d + 8) * d - 4));
        }
    }
    return all;
}

} // namespace

HostImage<Bgr8> resize(const HostImage<Bgr8>& source, Size size) {
    const auto across = cubic_taps(source.width(), size.width);
    const auto down = cubic_taps(source.height(), size.height);
    HostImage<Bgr8> resized(size);
    std::vector<float> line(static_cast<std::size_t>(source.width()));
    for (int y = 0; y < size.height; ++y) {
        for (const auto channel : {&Bgr8::b, &Bgr8::g, &Bgr8::r}) {
            for (int x = 0; x < source.width(); ++x) {
                line[x] = 0;
                for (int tap = 0; tap < 4; ++tap) {
                    line[x] += down[y].weights[tap] * (source(x, down[y].places[tap]).*channel);
                }
            }
            for (int x = 0; x < size.width; ++x) {
                float value = 0.5F;
                for (int tap = 0; tap < 4; ++tap) {
                    value += across[x].weights[tap] * line[across[x].places[tap]];
                }
                resized(x, y).*channel = static_cast<std::uint8_t>(std::clamp(value, 0.0F, 255.0F));
            }
        }
    }
    return resized;
}

HostImage<Bgr8> to_bgr(const HostView<const Rgb8>& rgb) {
    HostImage<Bgr8> bgr(rgb.size());
    std::transform(rgb.data(), rgb.data() + rgb.size().area(), bgr.begin(), [](Rgb8 pixel) {
        return Bgr8{pixel.b, pixel.g, pixel.r};
    });
    return bgr;
}

HostImage<Bgr8> read_color(const std::filesystem::path& file) {
    const io::Array array = read_array(file);
    if (array.element != io::Element::UInt8 || array.shape.size() != 3 || array.shape[2] != 3) {
        throw FileError(file.string() + ": not an 8-bit colour picture");
    }
    return to_bgr({reinterpret_cast<const Rgb8*>(array.bytes.data()), size_of(array)});
}

HostImage<std::uint16_t> read_values(const std::filesystem::path& file) {
    const io::Array array = read_array(file);
    if (array.element != io::Element::UInt16 || array.shape.size() != 2) {
        throw FileError(file.string() + ": not a 16-bit picture of one channel");
    }
    HostImage<std::uint16_t> values(size_of(array));
    std::memcpy(values.data(), array.bytes.data(), array.bytes.size());
    return values;
}

std::vector<Float3> read_points(const std::filesystem::path& file) {
    std::vector<Float3> points;
    for (const auto& [x, y, z] : io::read_cloud(file).points) {
        if (std::isfinite(x + y + z)) {
            points.push_back({static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)});
        }
    }
    return points;
}

HostImage<Bgr8> photograph(Row& row, Size size) {
    if (const auto file = row.data_file("bench/building.jpg")) {
        return resize(read_color(*file), size);
    }
    constexpr double kSensorNoise = 3;
    const auto room = scenes::render(scenes::room_scene(), scenes::room_viewpoint());
    return resize(to_bgr(scenes::add_noise(room.color, kSensorNoise, 1)), size);
}

HostImage<Bgr8> small_photographs(Row& row, int count) {
    constexpr Size kSize{481, 321};
    std::vector<HostImage<Bgr8>> pictures;
    for (const int number : {10081, 112090, 145079, 159022, 189006, 217090, 230063, 268074, 33044,
                             365072, 49024, 81066}) {
        const auto file = row.data_file("bsds/" + std::to_string(number) + ".jpg");
        pictures.push_back(file ? read_color(*file) : photograph(row, kSize));
    }
    HostImage<Bgr8> stack({kSize.width, kSize.height * count});
    for (int i = 0; i < count; ++i) {
        const HostImage<Bgr8>& picture = pictures[i % pictures.size()];
        const bool is_upright = picture.size() == Size{kSize.height, kSize.width};
        if (!is_upright && picture.size() != kSize) {
            throw FileError("a picture of bsds/ is not 481x321");
        }
        scenes::for_each_pixel(kSize, [&](int x, int y) {
            stack(x, i * kSize.height + y) = is_upright ? picture(y, x) : picture(x, y);
        });
    }
    return stack;
}

} // namespace ocellus::bench
