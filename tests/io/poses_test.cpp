#include "catch.hpp"
#include "support/files.hpp"

#include <ocellus/io/file.hpp>
#include <ocellus/io/poses.hpp>

using namespace ocellus;

namespace {

io::Trajectory read(const std::string& text, std::optional<io::Axis> up = std::nullopt) {
    const test::TemporaryFolder folder;
    io::write_file(folder.path() / "poses.txt", text);
    return io::read_poses(folder.path() / "poses.txt", up);
}

void check_equal(const Pose& pose, const Pose& expected) {
    for (std::size_t i = 0; i < pose.rotation.size(); ++i) {
        CHECK(pose.rotation[i] == Approx(expected.rotation[i]).margin(1e-9));
    }
    CHECK(pose.translation == expected.translation);
}

// Upright cameras. The columns are the camera's right, down and forward.
constexpr std::array<double, 9> kFacingX{0, 0, 1, -1, 0, 0, 0, -1, 0};
constexpr std::array<double, 9> kFacingY{1, 0, 0, 0, 0, 1, 0, -1, 0};

} // namespace

TEST_CASE("TUM poses are read as people save them") {
    const std::string text = GENERATE(
        as<std::string>{},
        "# timestamp tx ty tz qx qy qz qw\n10.5 1 2 0.25 -0.5 0.5 -0.5 0.5\n11 0 0 0 -0.707 0 0 "
        "0.707",
        "\xef\xbb\xbf\r\n10.5\t1\t2\t0.25\t-0.5\t0.5\t-0.5\t0.5\r\n\r\n11 0 0 0 -0.707 0 0 "
        "0.707\r\n",
        "Time,X,Y,Z,QX,QY,QZ,QW\n10.5,1,2,0.25,-0.5,0.5,-0.5,0.5\n11,0,0,0,-0.707,0,0,0.707\n",
        "qw,qx,qy,qz,note,X (m),Y (m),Z "
        "(m),t\n.5,-.5,.5,-.5,a,1,2,.25,10.5\n.707,-.707,0,0,b,0,0,0,11",
        "# Run 3\n# sec x y z qw qx qy qz\n10.5 1 2 .25 .5 -.5 .5 -.5\n11 0 0 0 .707 -.707 0 0",
        "10,5;1;2;0,25;-0,5;0,5;-0,5;0,5\n11;0;0;0;-0,707;0;0;0,707\n");
    const io::Trajectory trajectory = read(text);
    REQUIRE(trajectory.times == std::vector<double>{10.5, 11});
    check_equal(trajectory.poses.at(0), {kFacingX, {1, 2, 0.25}});
    check_equal(trajectory.poses.at(1), {kFacingY, {0, 0, 0}});
    CHECK(trajectory.nearest(10.8, 0.25) == 1U);
    CHECK(trajectory.nearest(10.75, 0.25) == 0U);
    CHECK_FALSE(trajectory.nearest(11.3, 0.25));
}

TEST_CASE("a KITTI path starts along x, and a left turn faces y") {
    const std::string last_row = GENERATE(as<std::string>{}, "\n", " 0 0 0 1\n");
    const io::Trajectory trajectory = read("1.000000e+00 0 0 0 0 1 0 0 0 0 1 0" + last_row +
                                           "0 0 -1 -3 0 1 0 -0.5 1 0 0 20" + last_row);
    CHECK(trajectory.times.empty());
    CHECK_FALSE(trajectory.nearest(0, 1));
    check_equal(trajectory.poses.at(0), {kFacingX, {0, 0, 0}});
    check_equal(trajectory.poses.at(1), {kFacingY, {20, 3, 0.5}});
}

TEST_CASE("whichever axis is up becomes z, in a right-handed world") {
    using io::Axis;
    const std::vector<std::pair<Axis, std::array<double, 3>>> expected{
        {Axis::X, {3, -2, 1}},      {Axis::Y, {3, 1, 2}},        {Axis::Z, {1, 2, 3}},
        {Axis::MinusX, {3, 2, -1}}, {Axis::MinusY, {3, -1, -2}}, {Axis::MinusZ, {1, -2, -3}}};
    for (const auto& [up, place] : expected) {
        CHECK(read("0 1 2 3 0 0 0 1", up).poses.at(0).translation == place);
    }
}

TEST_CASE("what is not a list of poses is refused, with its line") {
    CHECK_THROWS_WITH(read("# nothing\n"), mentions("no poses"));
    CHECK_THROWS_WITH(read("1 2 3 0 0 0 1"), mentions("line 1: 7 numbers"));
    CHECK_THROWS_WITH(read("0 0 0 0 0 0 0 1\n1 0 0 0 0 1 0 0 0 0 1 0"), mentions("line 2"));
    CHECK_THROWS_WITH(read("0 0 0 0 0 0 0 1\nlost"), mentions("line 2"));
    CHECK_THROWS_WITH(read("n/a 0 0 0 0 0 0 1\n1 0 0 0 0 0 0 1"), mentions("line 1: \"n/a\""));
    CHECK_THROWS_WITH(read("t x y z w a b c\n0 0 0 0 1 0 0 0"), mentions("must name the columns"));
    CHECK_THROWS_WITH(read("0 0 0 0 1 5 6 7"), mentions("unit quaternion"));
    CHECK_THROWS_WITH(read("0 nan 0 0 0 0 0 1"), mentions("not finite"));
    CHECK_THROWS_WITH(read("1 0 0 0 1 0 0 0 1 4 5 6"), mentions("not a rotation"));
    CHECK_THROWS_WITH(read("-1 0 0 0 0 1 0 0 0 0 1 0"), mentions("not a rotation"));
    CHECK_THROWS_WITH(read("1 0 0 0 0 1 0 0 0 0 1 0 4 5 6 1"), mentions("last row"));
}
