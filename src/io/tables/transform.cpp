#include <ocellus/io/side_files.hpp>

#include "geometry/eigen.hpp"
#include "io/input_file.hpp"
#include "io/tables/split.hpp"
#include "io/tables/text_reader.hpp"
#include "io/text.hpp"
#include <ocellus/io/array.hpp>

#include <yaml-cpp/yaml.h>

namespace ocellus::io::detail {
namespace {

using Numbers = std::vector<double>;

Numbers numbers_under_key(const std::filesystem::path& file, const std::string& text) {
    try {
        const YAML::Node rows = YAML::Load(text)["transform"];
        Numbers numbers;
        for (const YAML::Node& row : rows) {
            for (const std::string& word :
                 row.IsScalar() ? std::vector{row.Scalar()} : row.as<std::vector<std::string>>()) {
                numbers.push_back(parse_number(word).value_or(NAN));
            }
        }
        return numbers;
    } catch (const YAML::Exception& error) {
        fail(file, "has no \"transform\" that is a matrix: " + error.msg);
    }
}

Numbers read_numbers(const std::filesystem::path& file) {
    if (to_lower(file.extension().u8string()) == ".npy") {
        return read_npy(file).to_doubles();
    }
    const std::string text = read_text(file, kMaxSettingsBytes);
    if (text.find_first_of("{:") != std::string::npos &&
        text.find("transform") != std::string::npos) {
        return numbers_under_key(file, text);
    }
    Numbers numbers;
    for (TextReader line(file, text); line.next();) {
        const bool is_list = line.line().find_first_of("[]") != std::string_view::npos;
        const Numbers row =
            is_list ? parse_numbers(line.line()).value_or(Numbers{NAN}) : line.numbers();
        numbers.insert(numbers.end(), row.begin(), row.end());
    }
    return numbers;
}

} // namespace

Pose read_transform(const std::filesystem::path& file) {
    using ocellus::detail::Matrix3;
    constexpr double kTolerance = 0.02; // as typed, with two or three digits
    Numbers numbers = read_numbers(file);
    if (numbers.size() == 12) {
        numbers.insert(numbers.end(), {0, 0, 0, 1});
    }
    if (numbers.size() != 16) {
        fail(file, "holds " + std::to_string(numbers.size()) +
                       " numbers, where a transform has 12 or 16");
    }
    const Eigen::Matrix<double, 4, 4, Eigen::RowMajor> matrix(numbers.data());
    const Matrix3 rotation = matrix.topLeftCorner<3, 3>();
    if (!matrix.row(3).isApprox(Eigen::RowVector4d::UnitW(), 1e-6)) {
        fail(file, "does not end in the row 0 0 0 1; a transform is read row by row");
    }
    if (!matrix.allFinite() || !rotation.isUnitary(kTolerance) || rotation.determinant() < 0) {
        fail(file, "is not a rigid transform: it scales, mirrors, or is not all numbers");
    }
    Pose pose;
    Matrix3::Map(pose.rotation.data()) =
        Eigen::Quaterniond(rotation).normalized().toRotationMatrix();
    pose.translation = {matrix(0, 3), matrix(1, 3), matrix(2, 3)};
    return pose;
}

} // namespace ocellus::io::detail
