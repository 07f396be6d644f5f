#include "catch.hpp"
#include "support/files.hpp"

#include <ocellus/error.hpp>
#include <ocellus/io/file.hpp>
#include <ocellus/io/poses.hpp>

using namespace ocellus;

namespace {

io::Trajectory read(const std::string& text, std::optional<io::Axis> up = std::nullopt,
                    const io::PoseOptions& options = {}) {
    const test::TemporaryFolder folder;
    io::write_file(folder.path() / "poses.txt", text);
    return io::read_poses(folder.path() / "poses.txt", up, options);
}

void check_equal(const Pose& pose, const Pose& expected) {
    for (std::size_t i = 0; i < pose.rotation.size(); ++i) {
        CHECK(pose.rotation[i] == Approx(expected.rotation[i]).margin(1e-9));
    }
    for (std::size_t i = 0; i < pose.translation.size(); ++i) {
        CHECK(pose.translation[i] == Approx(expected.translation[i]).margin(1e-12));
    }
}

// Upright cameras. The columns are the camera's right, down and forward.
constexpr std::array<double, 9> kFacingX{0, 0, 1, -1, 0, 0, 0, -1, 0};
constexpr std::array<double, 9> kFacingY{1, 0, 0, 0, 0, 1, 0, -1, 0};

const Pose kAhead{kFacingX, {1, 2, 0.25}};
const std::string kAheadMatrix = "0 0 1 1\n-1 0 0 2\n0 -1 0 0.25\n0 0 0 1\n";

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
    CHECK_THROWS_WITH(read("1 2 3 0 0 1"), mentions("line 1: 6 numbers"));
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

TEST_CASE("a header's order and units are obeyed") {
    const std::string euroc =
        "#timestamp [ns], p_RS_R_x [m], p_RS_R_y [m], p_RS_R_z [m], q_RS_w [], "
        "q_RS_x [], q_RS_y [], q_RS_z []";
    const std::string row = "1403636579500000000,1,2,0.25,0.5,-0.5,0.5,-0.5";
    const std::string rest = ",0.1,0.2,0.3,0,0,0,0.01,0.02,0.03";
    const std::string text = GENERATE_COPY(
        as<std::string>{}, euroc + "\r\n" + row,
        euroc +
            ", v_RS_R_x [m s^-1], v_RS_R_y [m s^-1], v_RS_R_z [m s^-1], b_w_RS_S_x [rad s^-1], "
            "b_w_RS_S_y, b_w_RS_S_z, b_a_RS_S_x, b_a_RS_S_y, b_a_RS_S_z\n" +
            row + rest,
        row + rest, "1403636579500000000.000000 1 2 0.25 -0.5 0.5 -0.5 0.5",
        "# format: t x y z qw qx qy qz (camera to world)\n# by us\n1403636579.5 1 2 .25 .5 -.5 .5 "
        "-.5",
        "id;time_ms;x_mm;y [cm];Z (m);qw;qx;qy;qz\n7;1403636579500;1000;200;0,25;0,5;-0,5;0,5;-0,5",
        "time\tx\ty\tz\tqw\tqx\tqy\tqz\ns\tm\tm\tm\t-\t-\t-\t-\n1403636579.5\t1\t2\t.25\t.5\t-.5\t."
        "5\t-.5",
        "#sec,nsec,x,y,z,qx,qy,qz,qw\n1403636579,500000000,1,2,.25,-.5,.5,-.5,.5",
        "%time,field.header.stamp,field.header.frame_id,field.pose.position.x,field.pose.position."
        "y,"
        "field.pose.position.z,field.pose.orientation.x,field.pose.orientation.y,"
        "field.pose.orientation.z,field.pose.orientation.w\n"
        "1403636580000000000,1403636579500000000,map,1,2,.25,-.5,.5,-.5,.5",
        "stamp,tx,ty,tz,r00,r01,r02,r10,r11,r12,r20,r21,r22\n1403636579.5,1,2,.25,0,0,1,-1,0,0,0,-"
        "1,0",
        "1403636579.5 0 0 1 1 -1 0 0 2 0 -1 0 0.25",
        "1403636579.5 0 0 1 1 -1 0 0 2 0 -1 0 0.25 0 0 0 1");
    CAPTURE(text);
    const io::Trajectory trajectory = read(text, io::Axis::Z);
    CHECK(trajectory.nearest(1403636579.5, 1e-5) == 0U);
    check_equal(trajectory.poses.at(0), kAhead);
}

TEST_CASE("poses without times are read, and matrices find their up") {
    const std::vector<std::string> texts{
        "1 2 0.25 -0.5 0.5 -0.5 0.5", kAheadMatrix, kAheadMatrix.substr(0, 29),
        kAheadMatrix + "\n" + kAheadMatrix, "0 0 1\n" + kAheadMatrix + "1 1 2\n" + kAheadMatrix};
    for (const std::string& text : texts) {
        CAPTURE(text);
        const io::Trajectory trajectory = read(text);
        CHECK(trajectory.times.empty());
        check_equal(trajectory.poses.back(), kAhead);
        CHECK_THAT(trajectory.description, mentions(" z up"));
    }
    check_equal(read("1 0 0 -2\n0 1 0 -0.25\n0 0 1 1\n0 0 0 1").poses.at(0), kAhead);
    CHECK_THROWS_WITH(read("1 0 0 0\n0 1 0 0\n0 0 1 0\n4 5 6 1"), mentions("last row"));
    CHECK_THROWS_WITH(read("-inf -inf -inf -inf"), mentions("not finite"));
}

TEST_CASE("a folder has a pose for each frame, in the order of their numbers") {
    const test::TemporaryFolder folder;
    io::write_file(folder.path() / "frame-10.pose.txt", kAheadMatrix);
    io::write_file(folder.path() / "frame-9.pose.txt", "1 0 0 0\n0 0 1 0\n0 -1 0 0\n0 0 0 1\n");
    io::write_file(folder.path() / "camera-intrinsics.txt", "5 0 3\n0 5 2\n0 0 1\n");
    const io::Trajectory trajectory = io::read_poses(folder.path());
    CHECK(trajectory.names == std::vector<std::string>{"frame-9.pose.txt", "frame-10.pose.txt"});
    check_equal(trajectory.poses.at(0), {kFacingY, {0, 0, 0}});
    check_equal(trajectory.poses.at(1), kAhead);
}

TEST_CASE("COLMAP's images lead from the world to the camera") {
    const io::Trajectory trajectory =
        read("# Image list with two lines of data per image:\n"
             "#   IMAGE_ID, QW, QX, QY, QZ, TX, TY, TZ, CAMERA_ID, NAME\n"
             "1 0.5 0.5 -0.5 0.5 2 0.25 -1 1 day 1/b.png\n10.5 20.5 -1 3 4 7\n"
             "2 0.5 0.5 -0.5 0.5 0 0 0 1 a.png\n\n");
    CHECK(trajectory.names == std::vector<std::string>{"a.png", "day 1/b.png"});
    check_equal(trajectory.poses.at(1), kAhead);
}

TEST_CASE("options say what a pose file cannot") {
    const auto with = [](const std::string& text, const io::PoseOptions& options) {
        return read(text, io::Axis::Z, options).poses.at(0);
    };
    check_equal(with("a b c d e f g h\n9 .5 -.5 .5 -.5 1 2 .25", {"-,qw,qx,qy,qz,x,y,z"}), kAhead);
    check_equal(with("1403636579500000000,1,2,.25,.5,-.5,.5,-.5", {"euroc"}), kAhead);
    check_equal(with("0 1000 2000 250 -.5 .5 -.5 .5", {"", 0.001}), kAhead);
    check_equal(with("0 2 .25 -1 .5 -.5 .5 .5", {"", 1, true}), kAhead);
    check_equal(with("0 1 2 .25 0 0 0 1", {"", 1, false, io::PoseAxes::Ros}), kAhead);
    check_equal(with("0 0 -1 1 -1 0 0 2 0 1 0 .25", {"", 1, false, io::PoseAxes::OpenGl}), kAhead);
    CHECK_THROWS_AS(with("0 0 0 0 0 0 0 1", {"t,x,y"}), InvalidArgument);
    CHECK_THROWS_WITH(with("0 0 0 0 0 0 0 1", {"", 0}), mentions("scale"));

    const test::TemporaryFolder folder;
    io::PoseOptions mounted;
    mounted.mount = folder.path() / "sensor.yaml";
    for (const char* mount :
         {"T_BS:\n  cols: 4\n  data: [0, 0, 1, 0, -1, 0, 0, 0, 0, -1, 0, 0.25, 0, 0, 0, 1]",
          "cam0:\n  T_cam_imu: [[0, -1, 0, 0], [0, 0, -1, 0.25], [1, 0, 0, 0], [0, 0, 0, 1]]",
          "0 0 1 0\n-1 0 0 0\n0 -1 0 0.25\n0 0 0 1"}) {
        io::write_file(mounted.mount, mount);
        check_equal(with("0 1 2 0 0 0 0 1", mounted), kAhead);
    }
    io::write_file(mounted.mount, "fx: 500");
    CHECK_THROWS_WITH(with("0 1 2 0 0 0 0 1", mounted), mentions("sensor.yaml: does not say"));
}

TEST_CASE("columns that are not understood are never taken by position") {
    const std::string text = GENERATE(
        as<std::string>{}, "t,x,y,z,q0,q1,q2,q3\n0,1,2,3,1,0,0,0",
        "# t x y z e0 e1 e2 e3\n0 1 2 3 1 0 0 0", "a b c d e f g h\n0 1 2 3 0 0 0 1",
        "t x y z roll pitch yaw\n0 1 2 0 0 0 1", "t,x[yd],y[yd],z[yd],qx,qy,qz,qw\n0,1,2,3,0,0,0,1",
        "1403636579500000000,1,2,0.25,0.5,-0.5,0.5,-0.5");
    CAPTURE(text);
    CHECK_THROWS_WITH(read(text), mentions("--pose-columns"));
    CHECK(read("# these are the poses of the third run\n0 1 2 3 0 0 0 1").poses.size() == 1);
}
