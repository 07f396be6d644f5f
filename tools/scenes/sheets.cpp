#include "scenes/sheets.hpp"

#include "scenes/angles.hpp"
#include "scenes/polygons.hpp"

namespace ocellus::scenes {

namespace {

constexpr Rgb8 kInk = {35, 35, 45};

Vec3 cross(Vec3 a, Vec3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// Turns `vector` about a unit `axis`.
Vec3 turned(Vec3 vector, Vec3 axis, double angle) {
    return vector * std::cos(angle) + cross(axis, vector) * std::sin(angle) +
           axis * (dot(axis, vector) * (1 - std::cos(angle)));
}

Float2 pixel_of(Vec3 point, const Intrinsics& camera) {
    const auto [u, v] = project(camera, point.x, point.y, point.z);
    return {static_cast<float>(u), static_cast<float>(v)};
}

/// In short steps, so that it follows a lens.
Polygon outline_of(const Sheet& sheet, const Intrinsics& camera) {
    constexpr int kSteps = 256;
    constexpr std::array<double, 5> kX = {0, 1, 1, 0, 0};
    constexpr std::array<double, 5> kY = {0, 0, 1, 1, 0};
    Polygon outline;
    for (int side = 0; side < 4; ++side) {
        for (int step = 0; step < kSteps; ++step) {
            const double share = 1.0 * step / kSteps;
            const double x = kX[side] + share * (kX[side + 1] - kX[side]);
            const double y = (kY[side] + share * (kY[side + 1] - kY[side])) * sheet.height;
            const double radius = sheet.rounding;
            const double dx = x - std::clamp(x, radius, 1 - radius);
            const double dy = y - std::clamp(y, radius, sheet.height - radius);
            const double pull = radius > 0 ? 1 - radius / std::hypot(dx, dy) : 0;
            if (x + y >= sheet.fold) {
                outline.push_back(
                    pixel_of(sheet.at(x - pull * dx, (y - pull * dy) / sheet.height), camera));
            }
        }
    }
    return outline;
}

/// Lines of words within a margin.
void paint_print(const HostView<Rgb8>& picture, const Sheet& sheet, const Intrinsics& camera) {
    constexpr double kMargin = 0.12;
    Random random(1);
    const double line_height = 0.04 / sheet.height;
    for (double top = kMargin; top < 1 - kMargin; top += line_height) {
        double left = kMargin;
        while (left < 1 - 2 * kMargin) {
            const double right = left + random.uniform(0.03, kMargin);
            const Corners word =
                corners_of(sheet.part(left, top, right, top + line_height / 3), camera);
            paint_polygon(picture, {word.begin(), word.end()}, kInk);
            left = right + 0.02;
        }
    }
}

/// Smooth noise from -1 to 1 that changes over one unit.
double value_noise(double x, double y) {
    const auto at = [&](int dx, int dy) {
        const auto cell =
            static_cast<std::int64_t>((std::floor(y) + dy) * 65536 + std::floor(x) + dx);
        return Random(static_cast<std::uint64_t>(cell)).uniform(-1, 1);
    };
    const double across = x - std::floor(x);
    const double down = y - std::floor(y);
    return (at(0, 0) * (1 - across) + at(1, 0) * across) * (1 - down) +
           (at(0, 1) * (1 - across) + at(1, 1) * across) * down;
}

/// A factor on the backdrop's colour, at a position in hundredths of the picture's width.
double pattern(Backdrop kind, double x, double y) {
    switch (kind) {
    case Backdrop::Wood:
        return 1 + 0.25 * value_noise(x / 30, y * 1.5);
    case Backdrop::Stripes:
        return 1 + 0.4 * std::clamp(6 * std::sin(y), -1.0, 1.0);
    case Backdrop::Gravel:
        return 1 + 0.4 * value_noise(x, y);
    default:
        return 1;
    }
}

Rgb8 random_color(Random& random, int low, int high) {
    const auto channel = [&] { return static_cast<std::uint8_t>(random.integer(low, high)); };
    return {channel(), channel(), channel()};
}

} // namespace

Sheet Sheet::part(double left, double top, double right, double bottom) const {
    Sheet inner = *this;
    inner.center = at((left + right) / 2, (top + bottom) / 2) * (1 / (right - left));
    inner.height = height * (bottom - top) / (right - left);
    return inner;
}

Intrinsics phone_camera(Size size) {
    const double focal_length = 0.8 * std::max(size.width, size.height);
    return {focal_length, focal_length, (size.width - 1) / 2.0, (size.height - 1) / 2.0};
}

Corners corners_of(const Sheet& sheet, const Intrinsics& camera) {
    return {pixel_of(sheet.at(0, 0), camera), pixel_of(sheet.at(1, 0), camera),
            pixel_of(sheet.at(1, 1), camera), pixel_of(sheet.at(0, 1), camera)};
}

Sheet random_sheet(Random& random, const Intrinsics& camera, Size size) {
    const auto is_inside = [&](Float2 corner) {
        return std::abs(corner.x / size.width - 0.5) < 0.46 &&
               std::abs(corner.y / size.height - 0.5) < 0.46;
    };
    while (true) {
        const double heading = random.uniform(0, 360) * kDegree;
        const Vec3 axis = {std::cos(heading), std::sin(heading), 0};
        const double tilt = random.uniform(0, 40) * kDegree;
        const double turn = random.uniform(-30, 30) * kDegree;
        Sheet sheet;
        sheet.across = turned({std::cos(turn), std::sin(turn), 0}, axis, tilt);
        sheet.down = turned({-std::sin(turn), std::cos(turn), 0}, axis, tilt);
        sheet.height = random.uniform(0.5, 1.6);
        const double distance = camera.fx / (size.width * random.uniform(0.3, 0.6));
        sheet.center = Vec3{random.uniform(-0.15, 0.15), random.uniform(-0.1, 0.1), 1} * distance;
        const Corners corners = corners_of(sheet, camera);
        if (std::all_of(corners.begin(), corners.end(), is_inside)) {
            return sheet;
        }
    }
}

void paint_sheet(const HostView<Rgb8>& picture, const Sheet& sheet, const Intrinsics& camera) {
    paint_polygon(picture, outline_of(sheet, camera), sheet.color);
    if (sheet.printed) {
        paint_print(picture, sheet, camera);
    }
}

HostImage<Rgb8> backdrop(Random& random, Size size, Backdrop kind) {
    const Rgb8 color = random_color(random, 50, 130);
    const double angle = random.uniform(0, 180) * kDegree;
    const double cosine = 100 * std::cos(angle) / size.width;
    const double sine = 100 * std::sin(angle) / size.width;
    HostImage<Rgb8> picture(size);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            const double light = (1.2 - 0.4 * x / size.width) *
                                 pattern(kind, x * cosine + y * sine, y * cosine - x * sine);
            const auto lit = [&](std::uint8_t level) {
                return static_cast<std::uint8_t>(level * light);
            };
            picture(x, y) = {lit(color.r), lit(color.g), lit(color.b)};
        }
    }
    return picture;
}

void paint_stick(const HostView<Rgb8>& picture, Float2 from, Float2 to, double radius, Rgb8 color) {
    const double heading = std::atan2(to.y - from.y, to.x - from.x);
    Polygon outline;
    for (int degrees = -87; degrees < 270; degrees += 6) {
        const Float2 end = degrees < 90 ? to : from;
        outline.push_back(
            {static_cast<float>(end.x + radius * std::cos(heading + degrees * kDegree)),
             static_cast<float>(end.y + radius * std::sin(heading + degrees * kDegree))});
    }
    paint_polygon(picture, outline, color);
}

void paint_clutter(const HostView<Rgb8>& picture, Random& random, int count) {
    const auto anywhere = [&] {
        return Float2{static_cast<float>(random.uniform(0, picture.width())),
                      static_cast<float>(random.uniform(0, picture.height()))};
    };
    for (int i = 0; i < count; ++i) {
        const Float2 from = anywhere();
        const Float2 towards = anywhere();
        const bool is_disc = i % 2 == 0;
        const Float2 to =
            is_disc ? from : Float2{(from.x + towards.x) / 2, (from.y + towards.y) / 2};
        const double radius = picture.width() * random.uniform(0.004, is_disc ? 0.08 : 0.012);
        paint_stick(picture, from, to, radius, random_color(random, 0, 200));
    }
}

double corner_error(const Corners& found, const Corners& truth) {
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t first = 0; first < 4; ++first) {
        double worst = 0;
        for (std::size_t i = 0; i < 4; ++i) {
            const Float2 corner = found[(first + i) % 4];
            worst =
                std::max<double>(worst, std::hypot(corner.x - truth[i].x, corner.y - truth[i].y));
        }
        least = std::min(least, worst);
    }
    return least;
}

} // namespace ocellus::scenes
