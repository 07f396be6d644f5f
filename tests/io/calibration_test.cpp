#include "catch.hpp"
#include "support/device.hpp"
#include "support/files.hpp"

#include <ocellus/error.hpp>
#include <ocellus/io/calibration.hpp>
#include <ocellus/io/file.hpp>

#include <algorithm>
#include <cctype>

using namespace ocellus;
using io::Calibration;

namespace {

constexpr Size kVga = {640, 480};

const std::string kFlat = "fx: 525.5\nfy: 526.5\ncx: 319.5\ncy: 239.5\nbaseline: 0.25\n";

const std::string kRos = R"(image_width: 640
image_height: 480
camera_matrix:
  rows: 3
  cols: 3
  data: [525.5, 0, 319.5,
         0, 526.5, 239.5, 0, 0, 1]
distortion_model: plumb_bob
distortion_coefficients:
  data: [-0.25, 0.125, 0.5, 0.75, 0.0625]
projection_matrix:
  data: [500.5, 0, 310.5, 0, 0, 500.5, 230.5, 0, 0, 0, 1, 0]
)";

const std::string kKitti = "P2: 700.5 0 600.5 35.025 0 700.5 170.5 0 0 0 1 0\n"
                           "P3: 700.5 0 600.5 -315.225 0 700.5 170.5 0 0 0 1 0\n";

const std::string kMiddlebury = "cam0=[525.5 0 319.5; 0 526.5 239.5; 0 0 1]\n"
                                "cam1=[525.5 0 329.5; 0 526.5 239.5; 0 0 1]\n"
                                "doffs=10\nbaseline=250.0\nwidth=640\nheight=480\n";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

std::string upper_case(std::string text) {
    std::transform(text.begin(), text.end(), text.begin(),
                   [](unsigned char c) { return std::toupper(c); });
    return text;
}

std::string opencv_q(const std::string& inverse_baseline) {
    return "%YAML:1.0\n---\nQ: !!opencv-matrix\n   rows: 4\n   cols: 4\n   dt: d\n"
           "   data: [ 1., 0., 0., -320., 0., 1., 0., -240., 0., 0., 0., 500.,\n 0., 0., " +
           inverse_baseline + ", 0. ]\n";
}

Calibration parse(const std::vector<std::string>& texts,
                  const io::CalibrationOptions& options = {}) {
    const test::TemporaryFolder folder;
    std::vector<std::filesystem::path> files;
    for (const std::string& text : texts) {
        files.push_back(folder.path() / ("camera" + std::to_string(files.size())));
        io::write_file(files.back(), text);
    }
    return io::read_calibration(files, options);
}

std::vector<double> numbers(const Intrinsics& camera) {
    const Distortion& d = camera.distortion;
    return {camera.fx, camera.fy, camera.cx, camera.cy, d.k1, d.k2, d.p1, d.p2, d.k3};
}

std::vector<double> numbers(const Calibration& calibration) {
    std::vector<double> all = {calibration.baseline.value_or(0), calibration.disparity_offset};
    for (const auto& camera : {calibration.raw, calibration.rectified}) {
        const auto part = numbers(camera ? camera->intrinsics : Intrinsics{});
        all.insert(all.end(), part.begin(), part.end());
    }
    return all;
}

std::filesystem::path sample(const std::string& name) {
    return test::data_path("formats/calib/" + name);
}

} // namespace

TEST_CASE("a flat calibration reads the same in every syntax") {
    const std::string text = GENERATE(
        as<std::string>(), kFlat,
        R"({"fx":525.5,"fy":526.5,"cx":319.5,"cy":239.5,"baseline":0.25})",
        "{\n\t\"fx\": 525,5,\n\t\"fy\": \"526.5\", // note\n\t\"cx\": 319,5, \"cy\": 239,5, "
        "\"baseline\": 0,25\n}",
        R"({"extrinsic": {"baseline": 0.25}, "intrinsic": {"fx": 525.5, "fy": 526.5, "u0": 319.5, "v0": 239.5}})",
        R"({"name": "cam #2 [\"left", "fx": 525.5, "fy": 526.5, "cx": 319.5, "cy": 239.5, "baseline": 0.25})",
        "left:\n  fx: 525.5\n\tfy: 526.5\n  cx: 319.5\n  cy: 239.5\nname: 'rig #1'\nbaseline: 0.25",
        "fx = 525.5\nfy=526.5\ncx 319.5\ncy:239.5\nbaseline\t0.25",
        "\"fx\";525,5\nfy;526,5\ncx;319,5\ncy;239,5\nbaseline;0,25;;",
        "Camera.fx: 525.5\nCamera.fy: 526.5\nCamera.cx: 319.5\nCamera.cy: 239.5\nbaseline: .25",
        "<?xml version=\"1.0\"?><!-- a > b --><opencv_storage><fx>525.5</fx><fy>526.5</fy>"
        "<cx>319.5</cx><cy>239.5</cy><baseline>0.25</baseline></opencv_storage>");
    CAPTURE(text);
    const StereoCamera stereo = parse({text}).stereo(kVga);
    CHECK(numbers(stereo.left) == numbers(Intrinsics{525.5, 526.5, 319.5, 239.5}));
    CHECK(stereo.baseline == 0.25);
}

TEST_CASE("a calibration as people save it gives the clean file's result") {
    const std::string clean = GENERATE(kFlat, kRos, kKitti, kMiddlebury);
    const auto expected = numbers(parse({clean}));
    for (const std::string& text :
         {replaced(clean, "\n", "\r\n"), replaced(clean, "\n", "\r"), "\xEF\xBB\xBF" + clean,
          "# camera [front]\n\n" + replaced(clean, "\n", "  # note\n\n"), upper_case(clean),
          replaced(replaced(clean, "  ", "\t"), " ", "\t"), replaced(clean, ".", ","),
          replaced(replaced(clean, ",", ";"), ".", ",")}) {
        CAPTURE(text);
        CHECK(numbers(parse({text})) == expected);
    }
}

TEST_CASE("pictures use K with its distortion, and disparity uses P") {
    const std::string right =
        replaced(replaced(kRos, "310.5, 0,", "318.5, -100.1,"), "525.5", "999");
    for (const Calibration& pair : {parse({kRos, right}), parse({right, kRos})}) {
        CHECK(numbers(pair.intrinsics(kVga)) ==
              std::vector<double>{525.5, 526.5, 319.5, 239.5, -0.25, 0.125, 0.5, 0.75, 0.0625});
        const StereoCamera stereo = pair.stereo(kVga);
        CHECK(numbers(stereo.left) == numbers(Intrinsics{500.5, 500.5, 310.5, 230.5}));
        CHECK(stereo.baseline == Approx(0.2));
        CHECK(stereo.disparity_offset == 8);
        CHECK(pair.unit_note.empty());
    }
    CHECK_THROWS_WITH(parse({right, right}), mentions("both describe a right camera"));
    CHECK_THROWS_WITH(parse({kRos, replaced(right, "500.5", "400")}),
                      mentions("not one rectified pair"));
    CHECK_THROWS_WITH(parse({kRos}).stereo(kVga), mentions("needs the stereo baseline"));
    CHECK(parse({kRos}, {0.3}).stereo(kVga).baseline == 0.3);
    CHECK_THROWS_WITH(parse({kFlat + "k1: 0.1"}).stereo(kVga), mentions("rectified camera"));
}

TEST_CASE("other layouts of a camera matrix are understood") {
    const std::string text = GENERATE(
        as<std::string>(),
        "height: 480\nwidth: 640\nd: []\nk:\n- 525.5\n- 0\n- 319.5\n- 0\n- 526.5\n- 239.5\n- 0\n- "
        "0\n- 1\n"
        "roi:\n  height: 0\n  width: 0\n---\n",
        R"({"camera_matrix": [[525.5, 0, 319.5], [0, 526.5, 239.5], [0, 0, 1]]})",
        R"({"width": 640, "height": 480, "intrinsic_matrix": [525.5,0,0,0,526.5,0,319.5,239.5,1]})",
        "<?xml version=\"1.0\"?>\n<opencv_storage>\n<camera_matrix type_id=\"opencv-matrix\">\n"
        "<rows>3</rows><cols>3</cols><dt>d</dt>\n<data>\n525.5 0. 319.5 0.\n526.5 239.5 0. 0. "
        "1.</data>"
        "</camera_matrix></opencv_storage>");
    CAPTURE(text);
    CHECK(numbers(parse({text}).intrinsics(kVga)) ==
          numbers(Intrinsics{525.5, 526.5, 319.5, 239.5}));
}

TEST_CASE("a fisheye's four coefficients are k1 to k4") {
    const std::string text = replaced(replaced(kRos, "plumb_bob", "equidistant"), ", 0.0625", "");
    const Distortion lens = parse({text}).intrinsics(kVga).distortion;
    CHECK(lens.model == LensModel::Fisheye);
    CHECK(std::vector{lens.k1, lens.k2, lens.k3, lens.k4, lens.p1} ==
          std::vector{-0.25, 0.125, 0.5, 0.75, 0.0});
}

TEST_CASE("a length unit that is guessed is reported") {
    for (const auto& [inverse, unit] :
         {std::pair{"8.", "as metres"}, {"0.08", "as centimetres"}, {"-8e-3", "as millimetres"}}) {
        const Calibration calibration = parse({opencv_q(inverse)});
        CHECK(calibration.stereo(kVga).baseline == Approx(0.125));
        CHECK_THAT(calibration.unit_note, mentions(unit));
    }
    CHECK(parse({opencv_q("8.")}, {0.5}).unit_note.empty());
    CHECK(parse({kMiddlebury}).stereo(kVga).baseline == 0.25);
    CHECK(parse({kKitti}).stereo({1242, 375}).baseline == Approx(0.5));
}

TEST_CASE("a calibration for another picture size is refused") {
    CHECK_THROWS_WITH(parse({kRos}).intrinsics({1280, 960}), mentions("640x480, not 1280x960"));
    CHECK_THROWS_WITH(parse({kMiddlebury}).stereo({320, 240}), mentions("640x480, not 320x240"));
    CHECK_THROWS_WITH(parse({kFlat}).intrinsics({1280, 960}), mentions("another picture size"));
    CHECK_THROWS_WITH(parse({kKitti}).stereo(kVga), mentions("another picture size"));
    CHECK(parse({kFlat + "width: 1280\nheight: 960"}).intrinsics({1280, 960}).cx == 319.5);
}

TEST_CASE("a picture size needs no space after its comma") {
    const std::string text = GENERATE(
        as<std::string>(), "cam0:\n  intrinsics: [500.5,500.5,320,240]\n  resolution: [640,480]\n",
        R"({"camera_matrix":[[500,0,320],[0,500,240],[0,0,1]],"image_size":[640,480]})");
    CHECK(parse({text}).raw.value().size == kVga);
}

TEST_CASE("a faulty calibration is named with its cause") {
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"", "no camera intrinsics"},
        {"some notes", "no camera intrinsics"},
        {std::string("\x89PNG\0\0", 6), "binary"},
        {replaced(kFlat, "cy", "cz"), "cy is missing"},
        {replaced(kFlat, "525.5", "-3"), "fx"},
        {replaced(kFlat, "525.5", "nan"), "finite numbers"},
        {replaced(kFlat, "0.25", "25 cm"), "\"baseline\" must hold"},
        {kFlat + "depth_scale: 5,000", "\"5,000\" is ambiguous"},
        {kFlat + "depth_scale: 0", "depth_scale must be positive"},
        {kFlat + "width: 1.5\nheight: 2", "not a picture size"},
        {kFlat + "fx: 600", "gives both"},
        {replaced(kRos, "0, 0, 1]", "0, 1]"), "8 numbers, where 9"},
        {replaced(kRos, "525.5, 0,", "525.5, 9,"), "skew"},
        {replaced(kRos, ", 0.75, 0.0625", ""), "3 distortion coefficients"},
        {replaced(kRos, "plumb_bob", "omni"), "\"omni\""},
        {"K: [0, 0, 0, 0, 0, 0, 0, 0, 0]", "not been calibrated"},
        {kRos.substr(0, 110), "not valid YAML"},
        {"<opencv_storage><fx>5", "cut short"},
        {opencv_q("0."), "not a reprojection matrix"},
        {"a: &a {b: *a}", "nested too deeply"}};
    for (const auto& [text, cause] : cases) {
        CAPTURE(text);
        CHECK_THROWS_AS(parse({text}), FileError);
        CHECK_THROWS_WITH(parse({text}), mentions("camera0") && mentions(cause));
    }
    CHECK_THROWS_WITH(parse({kFlat}, {-1.0}), mentions("baseline"));
    CHECK_THROWS_WITH(parse({kFlat, kFlat, kFlat}), mentions("one file or two"));
}

TEST_CASE("real ROS and OpenCV calibrations", "[data]") {
    CHECK(numbers(io::read_calibration(sample("ros_mono.yaml")).intrinsics(kVga)) ==
          std::vector<double>{1168.68, 1169.01, 295.015, 252.247, -1.04482, 1.59252, -0.0196308,
                              0.0287906, 0});

    const auto ros = io::read_calibration(
        std::vector{sample("ros_stereo_left.yaml"), sample("ros_stereo_right.yaml")});
    CHECK(ros.intrinsics(kVga).fx == 429.85436);
    CHECK(ros.stereo(kVga).left.cx == 169.17386);
    CHECK(ros.stereo(kVga).baseline == Approx(24.11787 / 380.57128));

    const Intrinsics mono = io::read_calibration(sample("opencv_mono.yml")).intrinsics(kVga);
    CHECK(mono.cx == 342.28315473308373);
    CHECK(mono.distortion.k3 == 0.23839153080878486);

    const auto opencv = io::read_calibration(std::vector{sample("opencv_stereo_intrinsics.yml"),
                                                         sample("opencv_stereo_extrinsics.yml")});
    CHECK(opencv.intrinsics({1280, 960}).distortion.k6 == 1.5921958749021768e-02);
    CHECK(opencv.stereo({1280, 960}).left.fx == 378.95279652958493);
    CHECK(opencv.stereo({1280, 960}).baseline == Approx(0.01 / 0.37794546967727172));
    CHECK_THAT(opencv.unit_note, mentions("opencv_stereo_extrinsics.yml"));
}

TEST_CASE("real KITTI, Middlebury and flat calibrations", "[data]") {
    constexpr Size kRectified = {1242, 375};
    for (const auto& file :
         {sample("kitti_object_calib.txt"), sample("kitti_raw_calib_cam_to_cam.txt"),
          test::data_path("road/calib/um_000003.txt"),
          test::data_path("road/camera/um_000003.yaml")}) {
        const Calibration calibration = io::read_calibration(file);
        CHECK(numbers(calibration.intrinsics(kRectified)) ==
              numbers(Intrinsics{721.5377, 721.5377, 609.5593, 172.854}));
        CHECK(calibration.stereo(kRectified).baseline == Approx(0.53273).margin(1e-5));
    }
    CHECK(io::read_calibration(sample("kitti_raw_calib_cam_to_cam.txt"))
              .intrinsics({1392, 512})
              .distortion.k1 == -0.3691481);

    const StereoCamera motorcycle =
        io::read_calibration(sample("middlebury_motorcycle_calib.txt")).stereo({2964, 1988});
    CHECK(motorcycle.left.cx == 1176.728);
    CHECK(motorcycle.baseline == Approx(0.193001));
    CHECK(motorcycle.disparity_offset == 131.111);
    CHECK(io::read_calibration(test::data_path("formats/pfm/playground/calib.txt"))
              .stereo({941, 490})
              .baseline == Approx(0.0595549));

    CHECK(io::read_calibration(test::data_path("rgbd/camera/tum_desk.yaml")).depth_scale == 5000);
    CHECK(io::read_calibration(test::data_path("road/camera/um_000003.yaml")).disparity_scale ==
          256);
}
