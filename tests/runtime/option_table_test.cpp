#include "catch.hpp"
#include "runtime/option_table.hpp"

#include <cmath>

namespace ocellus {
namespace {

enum class Border { Clamp, Mirror, Wrap };

struct BlurOptions {
    int radius = 2;
    float sigma = 0;
    double reach = 1;
    std::optional<double> gain;
    bool fast = false;
    Border border = Border::Mirror;
    Size tile;
    double shift_x = 0;
    double shift_y = 0;
};

OptionTable option_table(BlurOptions& options) {
    return {
        OptionInfo("radius", &options.radius, "").in("pixels").range(1, 7),
        OptionInfo("sigma", &options.sigma, "").range(0.01, 0.1).or_zero(),
        OptionInfo("reach", &options.reach, "").range(0).or_infinity(),
        OptionInfo("gain", &options.gain, "").range(1),
        OptionInfo("fast", &options.fast, ""),
        OptionInfo("border", &options.border, "clamp|mirror|wrap", ""),
        OptionInfo("tile", &options.tile, ""),
        OptionInfo("shift", {{"shift_x", &options.shift_x}, {"shift_y", &options.shift_y}}, ""),
    };
}

template <class Field, class Value> void check_with(Field BlurOptions::*field, Value value) {
    BlurOptions options;
    options.*field = value;
    detail::check_options("blur", options);
}

TEST_CASE("an option table reads and writes the fields of its struct") {
    BlurOptions options;
    const OptionTable table = option_table(options);
    CHECK(table[0].get() == 2.0);
    CHECK(!table[3].get());
    CHECK(table[5].get() == 1.0);
    CHECK(table[5].choices() == std::vector<std::string>{"clamp", "mirror", "wrap"});

    using Type = OptionInfo::Type;
    std::vector<Type> types;
    for (const OptionInfo& option : table) {
        types.push_back(option.type());
        option.set(option.size() - 1, 2);
    }
    CHECK(types == std::vector{Type::Int, Type::Float, Type::Double, Type::Double, Type::Bool,
                               Type::Choice, Type::Size, Type::Double});
    CHECK((options.sigma == 2 && options.reach == 2 && options.gain == 2.0 && options.fast));
    CHECK(options.border == Border::Wrap);
    CHECK(options.tile == Size{0, 2});
    CHECK((options.shift_x == 0 && options.shift_y == 2));
}

TEST_CASE("an option is allowed up to both ends of its range, and refused by name beyond them") {
    CHECK_NOTHROW(check_with(&BlurOptions::radius, 1));
    CHECK_NOTHROW(check_with(&BlurOptions::radius, 7));
    CHECK_THROWS_WITH(check_with(&BlurOptions::radius, 8),
                      "blur: radius is 8; it must be between 1 and 7");
    CHECK_THROWS_WITH(check_with(&BlurOptions::radius, 0), mentions("radius"));

    // As floats, 0.01 is rounded down and 0.1 up.
    for (const float sigma : {0.0F, 0.01F, 0.1F}) {
        CHECK_NOTHROW(check_with(&BlurOptions::sigma, sigma));
    }
    for (const float sigma : {std::nextafter(0.01F, 0.0F), std::nextafter(0.1F, 1.0F), NAN}) {
        CHECK_THROWS_WITH(check_with(&BlurOptions::sigma, sigma), mentions("sigma"));
    }

    CHECK_NOTHROW(check_with(&BlurOptions::reach, HUGE_VAL));
    CHECK_THROWS_WITH(check_with(&BlurOptions::reach, std::nan("")), mentions("reach"));
    CHECK_THROWS_WITH(check_with(&BlurOptions::gain, HUGE_VAL), mentions("gain must be finite"));
    CHECK_THROWS_WITH(check_with(&BlurOptions::gain, 0.5), mentions("gain"));
    CHECK_THROWS_WITH(check_with(&BlurOptions::tile, Size{4, -1}), mentions("tile"));
    CHECK_THROWS_WITH(check_with(&BlurOptions::shift_y, -HUGE_VAL), mentions("shift_y"));
}

} // namespace
} // namespace ocellus
