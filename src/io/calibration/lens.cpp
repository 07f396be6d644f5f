#include "io/calibration/lens.hpp"

#include <algorithm>
#include <array>

#include "io/tables/split.hpp"
#include "io/text.hpp"

namespace ocellus::io::detail {
namespace {

using Entry = Fields::Entry;
using Names = Fields::Names;
using Coefficients = std::vector<double>;

constexpr const char* kChoose = "--lens radtan or --lens fisheye";

enum class Model {
    Unstated, ///< A word that leaves the distortion open, as Kalibr's "pinhole" does.
    None,
    RadialTangential,
    Fisheye,
    Inverse, ///< RealSense's, which its SDK has applied in either direction over the years.
    Unsupported,
};

// The words of ROS, Kalibr, EuRoC, ORB-SLAM, COLMAP, RealSense, VINS, Basalt and their kin.
constexpr std::array<std::pair<Model, std::string_view>, 6> kModelWords{{
    {Model::Unstated,
     "pinhole simplepinhole perspective rectilinear standard normal default camera "
     "mono monocular stereo rgb rgbd depth color colour ir infrared kinect "
     "realsense zed webcam unknown"},
    {Model::None, "none no null rectified undistorted pinholenone"},
    {Model::RadialTangential,
     "plumbbob rationalpolynomial rational radtan radtan4 radtan5 radtan8 radialtangential brown "
     "brownconrady modifiedbrownconrady opencv fullopencv radial simpleradial pinholeradtan "
     "pinholeradtan8 pinholeradialtangential"},
    {Model::Fisheye, "fisheye equidistant equi equidistant4 kannalabrandt kannalabrandt4 "
                     "kannalabrandt8 kb kb4 kb8 opencvfisheye cvfisheye radialfisheye "
                     "simpleradialfisheye simplefisheye pinholeequi pinholeequidistant"},
    {Model::Inverse, "inversebrownconrady"},
    {Model::Unsupported, "omni omnidir omnidirectional omniradtan mei ucm eucm ds doublesphere fov "
                         "atan ftheta scaramuzza ocam equirectangular spherical cylindrical "
                         "equisolid stereographic orthographic division radialdivision"},
}};

// RealSense's rs2_distortion, which Python's json module may write as a number.
constexpr std::array kRealSenseModels{Model::None,        Model::RadialTangential, Model::Inverse,
                                      Model::Unsupported, Model::RadialTangential, Model::Fisheye};

std::optional<Model> model_named(const std::string& value) {
    std::string word = letters_and_digits(value);
    for (const std::string_view prefix : {"rs2", "distortion", "cameramodelid"}) {
        word.erase(0, starts_with(word, prefix) ? prefix.size() : 0);
    }
    for (const auto& [model, words] : kModelWords) {
        if (is_one_of(word, words)) {
            return model;
        }
    }
    return contains_any(word, "fisheye kannala brown omni radtan")
               ? std::optional(Model::Unsupported)
               : std::nullopt;
}

/// How surely a key is about the lens.
enum class Subject { Other, AnyModel, CameraModel, LensModel };

Subject subject_of(const Entry& entry) {
    const std::string name = letters_and_digits(entry.name);
    const bool is_model = ends_with_any(name, "model type modelname modelid");
    if (is_model && contains_any(name, "dist lens projection")) {
        return Subject::LensModel;
    }
    const bool is_of_camera =
        is_one_of(entry.leaf(), "model lens projection distortion distorsion") ||
        ends_with_any(name, "cameramodel cameratype cammodel camtype modeltype modelname modelid");
    if (is_of_camera && !contains_any(name, "imu")) {
        return Subject::CameraModel;
    }
    return is_model ? Subject::AnyModel : Subject::Other;
}

Model model_numbered(double number, bool is_realsense) {
    const bool is_listed = number >= 0 && number < static_cast<double>(kRealSenseModels.size());
    return is_listed && is_realsense ? kRealSenseModels.at(static_cast<std::size_t>(number))
                                     : Model::Unsupported;
}

Model model_of(const Entry& entry, bool is_realsense) {
    const std::string word = letters_and_digits(entry.value);
    if (contains_any(entry.leaf(), "fisheye") && is_one_of(word, "1 true yes on")) {
        return Model::Fisheye;
    }
    const Subject subject = subject_of(entry);
    if (subject == Subject::Other || word.empty()) {
        return Model::Unstated;
    }
    const std::optional<Model> named = model_named(entry.value);
    if (subject == Subject::AnyModel) {
        return named && named != Model::None ? *named : Model::Unstated;
    }
    if (named) {
        return *named;
    }
    if (const auto numbers = parse_numbers(entry.value)) {
        const bool is_code =
            word.size() <= 2 && numbers->size() == 1 && !is_one_of(entry.leaf(), "lens distortion");
        return is_code ? model_numbered(numbers->front(), is_realsense) : Model::Unstated;
    }
    // A camera's model may be a product, as in "D435" or "Intel RealSense".
    const bool is_product = subject == Subject::CameraModel &&
                            trim(entry.value).find_first_of(" 0123456789") != std::string::npos;
    return is_product ? Model::Unstated : Model::Unsupported;
}

Model stated_model(const Fields& fields, std::optional<LensModel> chosen) {
    if (chosen) {
        return chosen == LensModel::Fisheye ? Model::Fisheye : Model::RadialTangential;
    }
    const bool is_realsense = fields.has({"ppx"});
    Model stated = Model::Unstated;
    const Entry* source = nullptr;
    for (const Entry& entry : fields.entries()) {
        const Model model = model_of(entry, is_realsense);
        if (model == Model::Unsupported) {
            fields.fail(excerpt(entry.name) + " names the lens model " + excerpt(entry.word()) +
                        ", which is neither radial-tangential nor an equidistant fisheye; "
                        "undistort the pictures, or if it is one of those give " +
                        kChoose);
        }
        if (model != Model::Unstated && source != nullptr && model != stated) {
            fields.fail(source->quoted() + " and " + entry.quoted() +
                        " name different lens models; choose with " + kChoose);
        }
        if (model != Model::Unstated) {
            stated = model;
            source = &entry;
        }
    }
    return stated;
}

bool any_is_set(const Coefficients& values, std::size_t first = 0) {
    return values.size() > first &&
           std::any_of(values.begin() + static_cast<std::ptrdiff_t>(first), values.end(),
                       [](double value) { return value != 0; });
}

/// 0 for a name that is missing, or is that of a matrix, as OpenCV's K1 and P1 are.
Coefficients scalars(const Fields& fields, Names names) {
    Coefficients values;
    for (const std::string_view name : names) {
        values.push_back(fields.numbers({name}).size() > 1 ? 0 : fields.number({name}).value_or(0));
    }
    return values;
}

/// Programs count a fisheye's four from k0, k1 or, as VINS does, k2. All others must be zero.
Coefficients fisheye_scalars(const Fields& fields) {
    if (fields.has({"k0"})) {
        return scalars(fields, {"k0", "k1", "k2", "k3", "k4", "k5", "k6", "p1", "p2"});
    }
    return fields.has({"k5"}) && !fields.has({"k1"})
               ? scalars(fields, {"k2", "k3", "k4", "k5", "k6", "p1", "p2"})
               : scalars(fields, {"k1", "k2", "k3", "k4", "k5", "k6", "p1", "p2"});
}

Coefficients named_scalars(const Fields& fields, Model model) {
    if (model == Model::Fisheye) {
        return fisheye_scalars(fields);
    }
    if (model == Model::Unstated && !fields.has({"p1", "p2", "k5"}) &&
        any_is_set(scalars(fields, {"k4"}))) {
        fields.fail(std::string("k1 to k4 without p1 and p2 may be a fisheye's, but no key names "
                                "the lens model; give ") +
                    kChoose);
    }
    if (any_is_set(scalars(fields, {"k0"}))) {
        fields.fail("k0 is no coefficient of a radial-tangential lens; count them from k1, or for "
                    "a fisheye give --lens fisheye");
    }
    return scalars(fields, {"k1", "k2", "p1", "p2", "k3", "k4", "k5", "k6", "s1", "s2", "s3", "s4",
                            "taux", "tauy"});
}

/// For a file in which no coefficient was found.
void refuse_unread_coefficients(const Fields& fields) {
    for (const Entry& entry : fields.entries()) {
        const std::string name = letters_and_digits(entry.name);
        const bool may_be_list = contains_any(name, "dist coef radial tangential fisheye") &&
                                 !contains_any(name, "distance");
        const bool may_be_one = ends_with_any(name, "k1 k2");
        if (!may_be_list && !may_be_one) {
            continue;
        }
        const Coefficients values = parse_numbers(entry.value).value_or(Coefficients());
        if (any_is_set(values) && (values.size() == 1 ? may_be_one : may_be_list)) {
            fields.fail(excerpt(entry.name) +
                        " seems to hold distortion, in an order that is not known; write it as "
                        "\"distortion: [k1, k2, p1, p2, k3]\"");
        }
    }
}

Distortion to_distortion(const Fields& fields, Model model, Coefficients d) {
    constexpr std::size_t kMostCoefficients = 14;
    if (model == Model::None) {
        return {};
    }
    if (model == Model::Inverse && any_is_set(d)) {
        fields.fail("RealSense has applied \"inverse Brown-Conrady\" in both directions; give "
                    "--lens radtan to take it as its present SDK and ROS driver do");
    }
    d.resize(std::max(d.size(), kMostCoefficients));
    if (model == Model::Fisheye) {
        if (any_is_set(d, 4)) {
            fields.fail("a fisheye lens has the four coefficients k1 to k4, but more are not zero");
        }
        return {d[0], d[1], 0, 0, d[2], d[3], 0, 0, 0, 0, 0, 0, LensModel::Fisheye};
    }
    if (any_is_set(d, 12)) {
        fields.fail("the tilted-sensor distortion model is not supported; rectify the pictures");
    }
    return {d[0], d[1], d[2], d[3], d[4], d[5], d[6], d[7], d[8], d[9], d[10], d[11]};
}

Coefficients checked_list(const Fields& fields, Coefficients list) {
    constexpr std::array<std::size_t, 6> kCounts = {0, 4, 5, 8, 12, 14};
    if (std::find(kCounts.begin(), kCounts.end(), list.size()) == kCounts.end()) {
        fields.fail("there are " + std::to_string(list.size()) +
                    " distortion coefficients, where 4, 5, 8, 12 or 14 are needed");
    }
    return list;
}

std::optional<Coefficients> usual_list(const Fields& fields) {
    const Names names = {"distortion_coefficients",
                         "distortion_coeffs",
                         "distortion_coefs",
                         "distortion_parameters",
                         "distortion_params",
                         "dist_coefficients",
                         "dist_coeffs",
                         "dist_coeff",
                         "dist_coefs",
                         "distortion.coefficients",
                         "distortion.parameters"};
    if (fields.has(names)) {
        return fields.list(names);
    }
    // This name may also hold the model's.
    if (const auto word = fields.word({"distortion"}); word && !model_named(*word)) {
        return fields.list({"distortion"});
    }
    return fields.list({"coeffs", "dist", "d", "d1", "distcoeffs1"});
}

} // namespace

void check_lens_model(const Fields& fields, std::optional<LensModel> chosen) {
    stated_model(fields, chosen);
    if (any_is_set(fields.numbers({"xi"}))) {
        fields.fail("xi belongs to an omnidirectional or double-sphere lens, which is not "
                    "supported; undistort the pictures");
    }
}

Distortion read_distortion(const Fields& fields, std::optional<LensModel> chosen) {
    const Model model = stated_model(fields, chosen);
    if (const std::optional<Coefficients> list = usual_list(fields)) {
        return to_distortion(fields, model, checked_list(fields, *list));
    }
    const Coefficients coefficients = named_scalars(fields, model);
    if (!any_is_set(coefficients)) {
        refuse_unread_coefficients(fields);
    }
    return to_distortion(fields, model, coefficients);
}

Distortion read_distortion(const Fields& fields, std::optional<LensModel> chosen, Names list) {
    return to_distortion(fields, stated_model(fields, chosen),
                         checked_list(fields, fields.list(list).value_or(Coefficients())));
}

} // namespace ocellus::io::detail
