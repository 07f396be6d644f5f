#include "scenes/pages.hpp"

#include <algorithm>

namespace ocellus::scenes {

namespace {

constexpr int kStrips = 48;
constexpr Rgb8 kInk = {35, 35, 45};
constexpr Rgb8 kSkin = {205, 150, 120};

Rgb8 dimmed(Rgb8 color, double light) {
    const auto dim = [&](std::uint8_t level) { return static_cast<std::uint8_t>(level * light); };
    return {dim(color.r), dim(color.g), dim(color.b)};
}

/// A sheet that is bent, without stretching, across its width or down its height.
class BentSheet {
public:
    /// The two ends slope by `angle`, in opposite senses.
    BentSheet(const Sheet& flat, const Intrinsics& camera, bool bends_down, bool is_folded,
              double angle)
        : flat_(flat), camera_(camera), bends_down_(bends_down) {
        for (int strip = 0; strip < kStrips; ++strip) {
            const double from_middle = (2 * strip + 1.0) / kStrips - 1;
            slopes_[strip] = angle * (is_folded ? std::copysign(1, from_middle) : from_middle);
            profile_[strip + 1] =
                profile_[strip] +
                Vec3{std::cos(slopes_[strip]), 0, std::sin(slopes_[strip])} * (1.0 / kStrips);
        }
    }

    double aspect_ratio() const { return 1 / flat_.height; }

    /// At shares of the flat sheet's width and height.
    Float2 pixel(double x, double y) const {
        const double along = (bends_down_ ? y : x) * kStrips;
        const int strip = std::clamp(static_cast<int>(along), 0, kStrips - 1);
        const Vec3 bent =
            profile_[strip] + (profile_[strip + 1] - profile_[strip]) * (along - strip);
        const Vec3 a = flat_.across;
        const Vec3 b = flat_.down;
        const Vec3 normal = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
        const Vec3 point = bends_down_ ? flat_.at(x, bent.x) + normal * (bent.z * flat_.height)
                                       : flat_.at(bent.x, y) + normal * bent.z;
        const auto [u, v] = project(camera_, point.x, point.y, point.z);
        return {static_cast<float>(u), static_cast<float>(v)};
    }

    Polygon patch(double left, double top, double right, double bottom, int steps) const {
        const std::array<double, 5> xs = {left, right, right, left, left};
        const std::array<double, 5> ys = {top, top, bottom, bottom, top};
        Polygon outline;
        for (int side = 0; side < 4; ++side) {
            for (int step = 0; step < steps; ++step) {
                outline.push_back(pixel(xs[side] + (xs[side + 1] - xs[side]) * step / steps,
                                        ys[side] + (ys[side + 1] - ys[side]) * step / steps));
            }
        }
        return outline;
    }

    /// Each strip is as light as its slope makes it, and is painted up to the far end so that no
    /// seam shows.
    void paint(const HostView<Rgb8>& picture) const {
        for (int strip = 0; strip < kStrips; ++strip) {
            if (strip == 0 || slopes_[strip] != slopes_[strip - 1]) {
                const double from = 1.0 * strip / kStrips;
                paint_polygon(picture,
                              patch(bends_down_ ? 0 : from, bends_down_ ? from : 0, 1, 1, kStrips),
                              dimmed(flat_.color, 0.87 + 0.2 * slopes_[strip]));
            }
        }
    }

private:
    Sheet flat_;
    Intrinsics camera_;
    bool bends_down_;
    std::array<double, kStrips> slopes_{};
    std::array<Vec3, kStrips + 1> profile_{};
};

void paint_words(const HostView<Rgb8>& picture, const BentSheet& sheet, Random& random) {
    constexpr int kLines = 26;
    for (int line = 0; line < kLines; ++line) {
        const double top = 0.12 + 0.03 * line;
        double left = 0.12;
        while (left < 0.86) {
            const double right = std::min(left + random.uniform(0.03, 0.12), 0.88);
            paint_polygon(picture, sheet.patch(left, top, right, top + 0.008, 2), kInk);
            left = right + 0.015;
        }
    }
}

/// Nine cells each way, with every third line heavier, and marks in some cells.
void paint_grid(const HostView<Rgb8>& picture, const BentSheet& sheet, Random& random) {
    for (int line = 0; line <= 9; ++line) {
        const double width = line % 3 == 0 ? 0.008 : 0.003;
        const double at = (1 - width) * line / 9;
        paint_polygon(picture, sheet.patch(at, 0, at + width, 1, kStrips), kInk);
        paint_polygon(picture, sheet.patch(0, at, 1, at + width, kStrips), kInk);
    }
    for (int mark = 0; mark < 30; ++mark) {
        const double x = (random.integer(0, 8) + 0.45) / 9;
        const double y = (random.integer(0, 8) + 0.25) / 9;
        paint_polygon(picture, sheet.patch(x, y, x + 0.012, y + 0.055, 1), kInk);
    }
}

/// Notches 12 pixels deep and 6 tall, every 19 down the left side, as a spiral binding leaves.
void tear(const HostView<Rgb8>& picture, const Corners& corners, Rgb8 desk) {
    const float span = std::hypot(corners[3].x - corners[0].x, corners[3].y - corners[0].y);
    const auto at = [&](float down, float in) {
        const float x = (corners[3].x - corners[0].x) / span;
        const float y = (corners[3].y - corners[0].y) / span;
        return Float2{corners[0].x + down * x + in * y, corners[0].y + down * y - in * x};
    };
    for (int top = 10; top + 12 < span; top += 19) {
        paint_polygon(picture, {at(top, -2), at(top, 12), at(top + 6, 12), at(top + 6, -2)}, desk);
    }
}

/// Dims all that lies on one side of a line through `point`.
void cast_shadow(const HostView<Rgb8>& picture, Float2 point, Random& random) {
    const double heading = random.uniform(0, 6.283);
    const double depth = random.uniform(0.25, 0.45);
    const double blur = random.uniform(3, 30);
    const double across = std::cos(heading) / blur;
    const double down = std::sin(heading) / blur;
    for (int y = 0; y < picture.height(); ++y) {
        for (int x = 0; x < picture.width(); ++x) {
            const double shade = std::clamp((x - point.x) * across + (y - point.y) * down, 0., 1.);
            picture(x, y) = dimmed(picture(x, y), 1 - depth * shade);
        }
    }
}

void paint_fingers(const HostView<Rgb8>& picture, const BentSheet& sheet, Random& random) {
    const double radius = 0.02 * picture.width();
    const double x = random.uniform(0.2, 0.8);
    const double y = random.uniform(0.2, 0.8);
    paint_stick(picture, sheet.pixel(x, 0.93), sheet.pixel(x + 0.1, 1.5), radius, kSkin);
    paint_stick(picture, sheet.pixel(0.06, y), sheet.pixel(-0.5, y + 0.2), radius, kSkin);
}

/// Drops the rows from a little above the page's bottom corners on.
void cut_off(PagePhoto& photo, Random& random) {
    Corners& corners = photo.corners;
    const double top = std::max(corners[0].y, corners[1].y);
    const double bottom = std::min(corners[2].y, corners[3].y);
    HostImage<Rgb8> kept({photo.picture.width(),
                          static_cast<int>(top + random.uniform(0.7, 0.95) * (bottom - top))});
    std::copy_n(photo.picture.begin(), kept.size().area(), kept.begin());
    photo.picture = kept;
    const float border = kept.height() - 0.5F;
    for (const std::size_t low : {2, 3}) {
        const Float2 high = corners[3 - low];
        const float share = (border - high.y) / (corners[low].y - high.y);
        corners[low] = {high.x + share * (corners[low].x - high.x), border};
    }
}

BentSheet place_sheet(Random& random, Mishap mishap, const Intrinsics& camera, Size size) {
    const auto is_inside = [&](Float2 point) {
        return std::abs(point.x / size.width - 0.5) < 0.48 &&
               std::abs(point.y / size.height - 0.5) < 0.48;
    };
    const bool is_bent = mishap == Mishap::Fold || mishap == Mishap::Curl;
    while (true) {
        Sheet flat = random_sheet(random, camera, size);
        flat.height = mishap == Mishap::Grid ? 1 : random.uniform(1.2, 1.5);
        flat.center = flat.center * (mishap == Mishap::Grid ? 0.7 : 0.9);
        const double angle = random.uniform(0.2, 0.35) * (random.chance(0.5) ? 1 : -1);
        const BentSheet sheet(flat, camera, random.chance(0.5), mishap == Mishap::Fold,
                              is_bent ? angle * (mishap == Mishap::Curl ? 1.8 : 1) : 0);
        const Polygon edge = sheet.patch(0, 0, 1, 1, 4);
        if (std::all_of(edge.begin(), edge.end(), is_inside)) {
            return sheet;
        }
    }
}

} // namespace

PagePhoto photograph_page(std::uint64_t seed, Mishap mishap, Size size) {
    constexpr Rgb8 kPlainDesk = {90, 70, 50};
    Random random(seed);
    PagePhoto photo;
    photo.camera = phone_camera(size);
    const BentSheet sheet = place_sheet(random, mishap, photo.camera, size);
    photo.corners = {sheet.pixel(0, 0), sheet.pixel(1, 0), sheet.pixel(1, 1), sheet.pixel(0, 1)};
    photo.edge = sheet.patch(0, 0, 1, 1, kStrips);
    photo.aspect_ratio = sheet.aspect_ratio();

    if (mishap == Mishap::Grid) {
        photo.picture = HostImage<Rgb8>(size, {200, 200, 190});
        paint_grid(photo.picture, sheet, random);
    } else {
        if (mishap == Mishap::Tear || mishap == Mishap::WhiteDesk) {
            photo.picture =
                HostImage<Rgb8>(size, mishap == Mishap::Tear ? kPlainDesk : Rgb8{194, 192, 186});
        } else {
            photo.picture = backdrop(random, size, static_cast<Backdrop>(seed % 4));
        }
        paint_clutter(photo.picture, random, mishap == Mishap::Tear ? 0 : 6);
        sheet.paint(photo.picture);
        paint_words(photo.picture, sheet, random);
    }
    if (mishap == Mishap::Tear) {
        tear(photo.picture, photo.corners, kPlainDesk);
    } else if (mishap == Mishap::Shadow || mishap == Mishap::Grid) {
        cast_shadow(photo.picture, sheet.pixel(random.uniform(0.3, 0.7), 0.5), random);
    } else if (mishap == Mishap::Fingers) {
        paint_fingers(photo.picture, sheet, random);
    } else if (mishap == Mishap::CutOff) {
        cut_off(photo, random);
    }
    add_noise(photo.picture, random, 2);
    return photo;
}

} // namespace ocellus::scenes
