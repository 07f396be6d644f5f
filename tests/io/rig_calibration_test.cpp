// The files of SLAM programs, calibration toolboxes and sensors, and keys that change the result.
#include "catch.hpp"
#include "support/files.hpp"

#include <ocellus/error.hpp>
#include <ocellus/io/array.hpp>
#include <ocellus/io/calibration.hpp>
#include <ocellus/io/file.hpp>

#include <algorithm>
#include <cmath>

using namespace ocellus;
using io::Calibration;
using io::CalibrationOptions;

namespace {

using Numbers = std::vector<double>;
using Cases = std::vector<std::pair<std::string, std::string>>;

constexpr Size kSize = {160, 120};
const std::string kFlat = "fx: 80\nfy: 81\ncx: 79.5\ncy: 59.5\n";
const std::string kFour = "k1: 0.1\nk2: 0.02\nk3: 0.003\nk4: 0.0004\n";

const Numbers kPinhole{80, 81, 79.5, 59.5, 0, 0, 0, 0, 0, 0, 0};
const Numbers kRadTan{80, 81, 79.5, 59.5, 0.1, 0.02, 0.003, 0.0004, 0, 0, 0};
const Numbers kFisheye{80, 81, 79.5, 59.5, 0.1, 0.02, 0, 0, 0.003, 0.0004, 1};

Calibration parse(const std::string& text, const CalibrationOptions& options = {}) {
    const test::TemporaryFolder folder;
    io::write_file(folder.path() / "camera", text);
    return io::read_calibration(folder.path() / "camera", options);
}

Numbers numbers(const Intrinsics& camera) {
    const Distortion& d = camera.distortion;
    return {camera.fx,
            camera.fy,
            camera.cx,
            camera.cy,
            d.k1,
            d.k2,
            d.p1,
            d.p2,
            d.k3,
            d.k4,
            d.model == LensModel::Fisheye ? 1.0 : 0.0};
}

/// The text gives `expected`, also as Windows and spreadsheets save it.
void check_reads(const std::string& text, const Numbers& expected,
                 const CalibrationOptions& options = {}) {
    std::string crlf = "\xEF\xBB\xBF";
    std::string utf16 = "\xFF\xFE";
    for (const char c : text) {
        crlf += c == '\n' ? "\r\n" : std::string(1, c);
        utf16 += {c, '\0'};
    }
    CAPTURE(text);
    for (const std::string& saved : {text, crlf, utf16}) {
        CHECK(numbers(parse(saved, options).intrinsics(kSize)) == expected);
    }
}

void check_refusals(const Cases& cases) {
    for (const auto& [text, cause] : cases) {
        CAPTURE(text);
        CHECK_THROWS_WITH(parse(text).intrinsics(kSize), mentions("camera: ") && mentions(cause));
    }
}

CalibrationOptions named(const std::string& camera) {
    CalibrationOptions options;
    options.camera_name = camera;
    return options;
}

std::string kalibr_camera(const std::string& name, const std::string& lens,
                          const std::string& intrinsics = "80, 81, 79.5, 59.5") {
    return name + ":\n  cam_overlaps: [1]\n  camera_model: pinhole\n  distortion_coeffs: [" +
           (lens == "none" ? "" : "0.1, 0.02, 0.003, 0.0004") + "]\n  distortion_model: " + lens +
           "\n  intrinsics: [" + intrinsics +
           "]\n  resolution: [160, 120]\n  rostopic: /image_raw\n";
}

std::string realsense_stream(const std::string& name, int width, const std::string& fx) {
    const std::string height = std::to_string(width * 3 / 4);
    return " Intrinsic of \"" + name + "\" / " + std::to_string(width) + 'x' + height +
           " / {Z16}\n  Width:      \t" + std::to_string(width) + "\n  Height:     \t" + height +
           "\n  PPX:        \t79.5\n  PPY:        \t59.5\n  Fx:         \t" + fx +
           "\n  Fy:         \t81\n  Distortion: \tBrown Conrady\n  Coeffs:     \t0  \t0  \t0  \t0  "
           "\t0\n  FOV (deg):  \t78.7 x 63.17\n\n";
}

} // namespace

TEST_CASE("any key that names a fisheye is obeyed") {
    for (const char* key :
         {"Camera.type: \"KannalaBrandt8\"", "camera_model: OPENCV_FISHEYE", "model: fisheye",
          "lensModel: Kannala-Brandt", "distortion_type: equi", "is_fisheye: true", "type: kb4",
          "Camera Model: fisheye", "lens model = Kannala Brandt", "model Kannala Brandt",
          "distortion: equidistant", "projection: fisheye", "camera_type: pinhole-equi"}) {
        check_reads(kFlat + kFour + key, kFisheye);
    }
    check_reads(kFlat + "model: fisheye\nk0: 0.1\nk1: 0.02\nk2: 0.003\nk3: 0.0004", kFisheye);
    check_reads("model_type: KANNALA_BRANDT\nprojection_parameters:\n  k2: 0.1\n  k3: 0.02\n"
                "  k4: 0.003\n  k5: 0.0004\n  mu: 80\n  mv: 81\n  u0: 79.5\n  v0: 59.5\n",
                kFisheye);
    CalibrationOptions chosen;
    chosen.lens = LensModel::Fisheye;
    check_reads(kFlat + kFour, kFisheye, chosen);

    // An equidistant lens without coefficients sees pixel 10 at 69.5 / 80 radians from its axis.
    const Intrinsics camera = parse(kFlat + "Camera.type: KannalaBrandt8").intrinsics(kSize);
    CHECK(pixel_ray(camera, 10, 59.5)[0] == Approx(-std::tan(69.5 / 80)));
}

TEST_CASE("a lens that cannot be obeyed is refused by its key") {
    check_refusals(
        {{kFlat + "camera_model: ds", "\"camera_model\" names the lens model \"ds\""},
         {kFlat + "model: MEI", "\"mei\""},
         {kFlat + "lens_model: my lens 2", "--lens"},
         {kFlat + "Camera.type: Fisheye624", "\"fisheye624\""},
         {kFlat + "projection: equirectangular", "\"projection\""},
         {kFlat + "distortion_model: 2", "\"2\""},
         {kFlat + "model: fisheye\ndistortion_model: plumb_bob", "different lens models"},
         {kFlat + kFour, "--lens fisheye"},
         {kFlat + kFour + "model: fisheye\np1: 0.1", "four coefficients"},
         {kFlat + "xi: 0.9", "xi"},
         {kFlat + "skew: 3", "skew"},
         {kFlat + "radial_distortion: [0.1, 0.02]", "\"radial_distortion\""},
         {kFlat + "dist_k1: 0.1", "\"dist_k1\""},
         {kFlat + "ppx: 79.5\nmodel: distortion.inverse_brown_conrady\n"
                  "coeffs: [0.1, 0, 0, 0, 0]",
          "--lens radtan"}});
    for (const char* harmless : {"model: D435", "camera_model: Intel RealSense", "type: rgbd",
                                 "sensor_type: camera", "undistort: 1", "imu.model: calibrated"}) {
        check_reads(kFlat + harmless, kPinhole);
    }
}

TEST_CASE("coefficients are found under their usual spellings") {
    for (const char* lens :
         {"distortionCoefficients: [0.1, 0.02, 0.003, 0.0004]",
          "dist-coefs: 0.1 0.02 0.003 0.0004 0", "k_1: 0.1\nk_2: 0.02\np_1: 0.003\np_2: 0.0004"}) {
        check_reads(kFlat + lens, kRadTan);
        check_reads(std::string("K: [80, 0, 79.5, 0, 81, 59.5, 0, 0, 1]\n") + lens, kRadTan);
    }
}

TEST_CASE("any key that gives the depth unit is obeyed or refused") {
    for (const char* key :
         {"DepthMapFactor: 5000.0", "RGBD.DepthMapFactor: 5000", "depth_scale: 0.0002",
          "depth_units: 0.00019999999494757503", "png_depth_scale: 5000", "depthFactor: 5000",
          "depth_unit: 0.2 mm", "depth_unit_mm: 0.2", "m_depthShift = 5000", "scale: 5000",
          "depth scale 5000", "\"Depth Units\";0,0002", "mm_per_unit: 0.2",
          "depth_resolution: 2e-4", "meters_per_unit: 0.0002", "depth:\n  scale: 5000",
          "depth_scale: 5000\nscale: 200"}) {
        CAPTURE(key);
        CHECK(parse(kFlat + key).depth_scale == 5000);
    }
    CHECK(parse(kFlat + "depth_unit: millimetres").depth_scale == 1000);
    CHECK(parse(kFlat + "units: mm\nbaseline: 120").baseline == Approx(0.12));
    CHECK(parse(kFlat + "baseline_cm: 12").baseline == Approx(0.12));
    CHECK_THAT(parse(kFlat + "baseline: 120").unit_note, mentions("120 metres"));
    CHECK_FALSE(
        parse(kFlat + "ThDepth: 40\nORBextractor.scaleFactor: 1.2\ndepth_max: 8").depth_scale);
    check_refusals({{kFlat + "depth_scale: 0.1", "--scale"},
                    {kFlat + "depth_units: 100", "\"depth_units = 100\""},
                    {kFlat + "depth_unit: fathoms", "--scale"},
                    {kFlat + "depth_in_meters: true", "--scale"},
                    {kFlat + "depth_scale: 1000\nDepthMapFactor: 5000", "different depth units"}});
    CalibrationOptions given;
    given.depth_scale = 10000;
    CHECK(parse(kFlat + "depth_scale: 0.1", given).depth_scale == 10000);
}

TEST_CASE("Kalibr's camchain and EuRoC's sensor.yaml") {
    const std::string chain =
        kalibr_camera("cam0", "radtan") + kalibr_camera("cam1", "equidistant");
    check_reads(kalibr_camera("cam0", "equidistant"), kFisheye);
    check_reads(chain, kRadTan);
    check_reads(chain, kFisheye, named("cam1"));
    CHECK_THROWS_WITH(parse(chain, named("cam2")), mentions("takes \"cam0\", \"cam1\""));
    CHECK_THROWS_WITH(parse(chain).intrinsics({161, 120}), mentions("160x120"));
    check_refusals(
        {{"cam0:\n  camera_model: omni\n  intrinsics: [1, 80, 81, 79, 59]", "\"omni\""}});

    const std::string pair = kalibr_camera("cam0", "none") + kalibr_camera("cam1", "none");
    const auto moved = [](const std::string& first_row) {
        return "  T_cn_cnm1:\n  - [" + first_row +
               "]\n  - [0, 1, 0, 0]\n  - [0, 0, 1, 0]\n  - [0.0, 0.0, 0.0, 1.0]\n";
    };
    CHECK(parse(pair + moved("1, 0, 0, -0.11")).stereo(kSize).baseline == 0.11);
    CHECK_FALSE(parse(pair + moved("0.9999, 0.01, 0, -0.11")).baseline);

    check_reads("# General sensor definitions.\nsensor_type: camera\ncomment: VI-Sensor cam0 "
                "(MT9M034)\nT_BS:\n  cols: 4\n  rows: 4\n  data: [1.0, 0.0, 0.0, 0.0,\n"
                "         0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0,\n         0.0, 0.0, 0.0, 1.0]\n"
                "rate_hz: 20\nresolution: [160, 120]\ncamera_model: pinhole\n"
                "intrinsics: [80, 81, 79.5, 59.5] #fu, fv, cu, cv\n"
                "distortion_model: radial-tangential\n"
                "distortion_coefficients: [0.1, 0.02, 0.003, 4e-04]\n",
                kRadTan);
}

TEST_CASE("COLMAP's cameras, whose pixels lie half a pixel off ours") {
    const std::string title = "# Camera list with one line of data per camera:\n"
                              "#   CAMERA_ID, MODEL, WIDTH, HEIGHT, PARAMS[]\n";
    check_reads(title + "1 PINHOLE 160 120 80 81 80 60\n", kPinhole);
    check_reads(title + "1 OPENCV 160 120 80 81 80 60 0.1 0.02 0.003 0.0004\n", kRadTan);
    check_reads("7 OPENCV_FISHEYE 160 120 80 81 80 60 0.1 0.02 0.003 0.0004", kFisheye);
    check_reads("1 SIMPLE_RADIAL 160 120 80 80 60 0.1",
                {80, 80, 79.5, 59.5, 0.1, 0, 0, 0, 0, 0, 0});
    const std::string two = "1 PINHOLE 160 120 99 99 80 60\n2 PINHOLE 160 120 80 81 80 60\n";
    check_reads(two, kPinhole, named("2"));
    check_refusals({{two, "--camera-name"},
                    {"1 FOV 160 120 80 81 80 60 0.9", "\"FOV\""},
                    {"1 PINHOLE 160 120 80 80 60", "fx fy cx cy"}});
}

TEST_CASE("ORB-SLAM's settings") {
    const auto camera = [](const std::string& name, const std::string& fx) {
        return name + ".fx: " + fx + '\n' + name + ".fy: 81\n" + name + ".cx: 79.5\n" + name +
               ".cy: 59.5\n" + name + ".k1: 0.1\n" + name + ".k2: 0.02\n" + name + ".k3: 0.003\n" +
               name + ".k4: 0.0004\n";
    };
    const std::string third =
        "%YAML:1.0\nFile.version: \"1.0\"\nCamera.type: \"KannalaBrandt8\"\n" +
        camera("Camera1", "80") + camera("Camera2", "99") +
        "Camera.width: 160\nCamera.height: 120\nViewer.PointSize:2\n";
    check_reads(third, kFisheye);
    CHECK(parse(third, named("Camera2")).intrinsics(kSize).fx == 99);

    const auto matrix = [](const std::string& name, const std::string& data) {
        return name + ": !!opencv-matrix\n   rows: 1\n   dt: d\n   data:[" + data + "]\n";
    };
    std::string second = "%YAML:1.0\nCamera.fx: 70\nCamera.fy: 70\nCamera.cx: 80\nCamera.cy: 60\n"
                         "Camera.k1: 0.0\nCamera.bf: 7\nViewer.PointSize:2\n";
    CHECK(parse(second).stereo(kSize).baseline == Approx(0.1));
    CHECK_FALSE(parse(second + "DepthMapFactor: 5000").baseline);
    second += matrix("LEFT.K", "80, 0.0, 79.5, 0.0, 81, 59.5, 0.0, 0.0, 1.0") +
              matrix("LEFT.D", "0.1, 0.02, 0.003, 0.0004, 0.0") +
              matrix("RIGHT.K", "99, 0.0, 79.5, 0.0, 81, 59.5, 0.0, 0.0, 1.0") +
              matrix("RIGHT.D", "0.0, 0.0, 0.0, 0.0, 0.0");
    check_reads(second, kRadTan);
    CHECK(parse(second).stereo(kSize).left.fx == 70);
}

TEST_CASE("RealSense's intrinsics, as its tools and users save them") {
    const std::string dump = R"({"width": 160, "height": 120, "fx": 80, "fy": 81, "ppx": 79.5, )"
                             R"("ppy": 59.5, "depth_scale": 0.0010000000474974513, )";
    check_reads(dump + R"("model": "distortion.inverse_brown_conrady", "coeffs": [0, 0, 0, 0, 0]})",
                kPinhole);
    check_reads(dump + R"("model": 5, "coeffs": [0.1, 0.02, 0.003, 0.0004, 0]})", kFisheye);
    CHECK(parse(dump + R"("model": "none"})").depth_scale == 1000);
    check_reads("Frame Info: \nType,Depth\nResolution x,160\nResolution y,120\n\nIntrinsic:,\n"
                "Fx,80.0\nFy,81.0\nPPx,79.5\nPPy,59.5\nDistorsion,Brown Conrady\n",
                kPinhole);

    const std::string depth = "Device info: \n    Name : Intel RealSense D435\n" +
                              realsense_stream("Depth", 320, "160") +
                              realsense_stream("Depth", 160, "80");
    const std::string both = depth + realsense_stream("Color", 160, "99");
    check_reads(depth, kPinhole);
    check_reads(both, kPinhole, named("depth"));
    check_refusals({{both, "\"color.160x120\" and \"depth.160x120\" both suit"}});

    const auto row = [](const std::string& number, const std::string& fx,
                        const std::string& height) {
        const std::string key = ", \"rectified." + number;
        return key + ".fx\": \"" + fx + '"' + key + ".fy\": \"81\"" + key + ".ppx\": \"79.5\"" +
               key + ".ppy\": \"59.5\"" + key + ".width\": \"160\"" + key + ".height\": \"" +
               height + '"';
    };
    const std::string table = R"({"baseline": "-50.1")" + row("0", "99", "240") +
                              row("1", "80", "120") + row("10", "5", "0") + '}';
    check_reads(table, kPinhole);
    CHECK(parse(table).stereo(kSize).baseline == Approx(0.0501));
}

TEST_CASE("a bare matrix, a negative fy and an emoji") {
    for (const char* text :
         {"8.0e+01 0 79.5\n0 81 59.5\n0 0 1\n", "80,0,79.5\n0,81,59.5\n0,0,1",
          "80;0;79,5\n0;81;59,5\n0;0;1", "[[80, 0, 79.5], [0, 81, 59.5], [0, 0, 1]]",
          "[[ 80.   0.  79.5]\n [  0.  81.  59.5]\n [  0.   0.   1. ]]",
          "[80 0 79.5; 0 81 59.5; 0 0 1]", "80 0 79.5 0\n0 81 59.5 0\n0 0 1 0\n0 0 0 1\n",
          "80 0 79.5\n0 -81 59.5\n0 0 1",
          R"({"name": "\ud83d\uDCF7 \\ud83d", "fx": 80, "fy": -81, "cx": 79.5, "cy": 59.5})"}) {
        check_reads(text, kPinhole);
    }
    CHECK_THAT(parse("80 0 79.5\n0 -81 59.5\n0 0 1").description, mentions("negative fy"));
    check_refusals({{"80 81 79.5 59.5", "4 numbers, where 9"}});

    const test::TemporaryFolder folder;
    const Numbers k{80, 0, 79.5, 0, 81, 59.5, 0, 0, 1};
    io::write_npy(folder.path() / "K.npy", {k.data(), {3, 3}});
    CHECK(numbers(io::read_calibration(folder.path() / "K.npy").intrinsics(kSize)) == kPinhole);
}

TEST_CASE("an option selects P for pictures that are rectified") {
    const std::string raw =
        "K: [80, 0, 79.5, 0, 81, 59.5, 0, 0, 1]\nD: [0.1, 0.02, 0.003, 0.0004]\n";
    CalibrationOptions options;
    options.rectified = true;
    check_reads(raw, kPinhole, options);
    check_reads(raw + "P: [70, 0, 80, 0, 0, 70, 60, 0, 0, 0, 1, 0]",
                {70, 70, 80, 60, 0, 0, 0, 0, 0, 0, 0}, options);
}
