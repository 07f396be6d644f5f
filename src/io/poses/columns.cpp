#include "io/poses/columns.hpp"

#include <algorithm>
#include <exception>
#include <functional>
#include <vector>

#include "io/tables/split.hpp"
#include "io/text.hpp"
#include <ocellus/error.hpp>

namespace ocellus::io::detail {
namespace {

constexpr auto kNotFound = std::string_view::npos;
constexpr const char* kNameThem = "--pose-columns time,x,y,z,qx,qy,qz,qw in the file's order";

constexpr std::string_view kTum = "time tx ty tz qx qy qz qw";
constexpr std::string_view kEuroc = "time[ns] tx ty tz qw qx qy qz";
constexpr std::string_view kKitti = "r11 r12 r13 tx r21 r22 r23 ty r31 r32 r33 tz";
constexpr std::string_view kLastRow = " m41 m42 m43 m44";

struct Name {
    std::string word; ///< Its letters and digits.
    std::string unit;
};
using Header = std::vector<Name>;

std::optional<double> seconds_per(std::string_view unit) {
    constexpr std::array<std::pair<double, std::string_view>, 4> kUnits{{
        {1, "s sec secs seconds"},
        {1e-3, "ms msec millis milliseconds"},
        {1e-6, "us usec micros microseconds"},
        {1e-9, "ns nsec nanos nanoseconds"},
    }};
    for (const auto& [seconds, names] : kUnits) {
        if (is_one_of(unit, names)) {
            return seconds;
        }
    }
    return std::nullopt;
}

std::string unit_of(std::string_view text) {
    std::string unit = letters_and_digits(text);
    // The micro sign and the Greek mu, in UTF-8 or Latin-1, end in one of these bytes.
    return text.find_first_of("\xB5\xBC") != kNotFound ? 'u' + unit : unit;
}

/// "X (mm)", "x[mm]" and "x_mm" are all the word "x" with the unit "mm".
Name name_of(std::string_view field) {
    if (const std::size_t bracket = field.find_first_of("(["); bracket != kNotFound) {
        const std::string_view inside = field.substr(bracket, field.find_first_of(")]") - bracket);
        // pandas and ROS number an array's items in brackets.
        if (!parse_number(inside.substr(1))) {
            return {letters_and_digits(field.substr(0, bracket)), unit_of(inside)};
        }
    }
    const std::size_t gap = field.find_last_of("_ /");
    const std::string unit = gap != kNotFound ? unit_of(field.substr(gap)) : "";
    if (metres_per(unit) || seconds_per(unit)) {
        return {letters_and_digits(field.substr(0, gap)), unit};
    }
    return {letters_and_digits(field), ""};
}

Header header_of(std::string_view line) {
    line.remove_prefix(std::min(line.find_first_not_of("#%/ \t"), line.size()));
    if (const std::size_t label = line.rfind(": "); label != kNotFound) {
        line.remove_prefix(label + 2);
    }
    std::vector<std::string_view> fields;
    split_fields(trim(line), fields);
    Header header;
    for (const std::string_view field : fields) {
        // Where blanks separate the fields, the unit in "X (m)" is a field of its own.
        if (field.find_first_of("([") == 0 && !header.empty()) {
            header.back().unit = unit_of(field);
        } else {
            header.push_back(name_of(field));
        }
    }
    return header;
}

enum class Role { Other, Time, Nanoseconds, Position, Quaternion, Matrix };

struct Meaning {
    Role role = Role::Other;
    std::size_t index = 0; ///< The axis, or the two digits of a matrix's entry.
};

Meaning meaning_of(std::string_view word) {
    if (is_one_of(word, "t ts time sec secs seconds") || ends_with_any(word, "stamp")) {
        return {Role::Time};
    }
    if (is_one_of(word, "nsec nsecs nanosec")) {
        return {Role::Nanoseconds};
    }
    if (word.size() == 3 && is_one_of(word.substr(0, 1), "r m t p") && is_digit(word[1]) &&
        is_digit(word[2])) {
        return {Role::Matrix, static_cast<std::size_t>(10 * (word[1] - '0') + word[2] - '0')};
    }
    const std::size_t axis = word.empty() ? kNotFound : std::string_view("xyzw").find(word.back());
    if (axis == kNotFound) {
        return {};
    }
    const std::string_view stem = word.substr(0, word.size() - 1);
    if (word == "w" || is_one_of(stem, "q quat qrs rot ori") ||
        ends_with_any(stem, "quaternion orientation rotation")) {
        return {Role::Quaternion, axis};
    }
    const bool is_position = stem.empty() || is_one_of(stem, "t p pos trans prsr") ||
                             ends_with_any(stem, "position translation");
    return is_position && axis < 3 ? Meaning{Role::Position, axis} : Meaning{};
}

bool is_known(const Name& name) {
    return meaning_of(name.word).role != Role::Other;
}

/// Null for a name that does not count. A matrix's entries are numbered from `first`.
PoseColumns::Column* slot_for(PoseColumns& columns, Meaning meaning, std::size_t first) {
    switch (meaning.role) {
    case Role::Time:
        return &columns.time;
    case Role::Nanoseconds:
        return &columns.nanoseconds;
    case Role::Position:
        return &columns.matrix.at(4 * meaning.index + 3);
    case Role::Quaternion:
        return &columns.quaternion.at(meaning.index);
    case Role::Matrix: {
        const std::size_t row = meaning.index / 10 - first;
        const std::size_t column = meaning.index % 10 - first;
        return row < 4 && column < 4 ? &columns.matrix.at(4 * row + column) : nullptr;
    }
    case Role::Other:
        break;
    }
    return nullptr;
}

/// Nullopt if two columns have one meaning, or a length's unit is not known.
std::optional<PoseColumns> columns_of(const Header& header) {
    const bool counts_from_zero = std::any_of(header.begin(), header.end(), [](const Name& name) {
        return meaning_of(name.word).role == Role::Matrix && name.word[1] == '0';
    });
    PoseColumns columns;
    for (std::size_t i = 0; i < header.size(); ++i) {
        const auto& [word, unit] = header[i];
        const Meaning meaning = meaning_of(word);
        PoseColumns::Column* slot = slot_for(columns, meaning, counts_from_zero ? 0 : 1);
        // A ROS message's own stamp comes after the time of its arrival, and replaces it.
        if (slot == nullptr ||
            (*slot && meaning.role == Role::Time && word != "fieldheaderstamp")) {
            continue;
        }
        if (meaning.role == Role::Time) {
            columns.time_unit = seconds_per(unit);
        } else if (*slot ||
                   (meaning.role == Role::Position && !unit.empty() && !metres_per(unit))) {
            return std::nullopt;
        } else if (meaning.role == Role::Position) {
            columns.position_units.at(meaning.index) = metres_per(unit).value_or(1);
        }
        *slot = i;
        columns.description += (columns.description.empty() ? "" : " ") + word +
                               (unit.empty() ? "" : '[' + unit + ']');
    }
    return columns;
}

/// Nullopt if the line is a title or a remark.
std::optional<PoseColumns> columns_in_line(const TextReader& first_row, std::string_view line) {
    constexpr std::size_t kLeastKnown = 3;
    Header header = header_of(line);
    const auto known =
        static_cast<std::size_t>(std::count_if(header.begin(), header.end(), is_known));
    const std::size_t fields = first_row.fields().size();
    if (known == fields) { // any other words are a remark
        header.erase(std::remove_if(header.begin(), header.end(), std::not_fn(is_known)),
                     header.end());
    }
    if (auto columns = columns_of(header); columns && columns->is_complete()) {
        return columns;
    }
    const bool is_comment = without_comment(line).empty();
    if (header.size() == fields && (known >= kLeastKnown || !is_comment)) {
        constexpr std::size_t kLongestShown = 300;
        std::string names;
        for (const auto& [word, unit] : header) {
            names += ' ' + word + (unit.empty() ? "" : '[' + unit + ']');
        }
        first_row.fail("the header above must name the columns of one position and one quaternion "
                       "or matrix, but has" +
                       names.substr(0, kLongestShown) + "; give " + kNameThem);
    }
    return std::nullopt;
}

/// A row of units or types may lie below the header, so a line fails only if none above it serves.
std::optional<PoseColumns> columns_in_header(const TextReader& first_row, std::string_view above) {
    constexpr int kMostLines = 16;
    std::exception_ptr failure;
    for (int lines = 0; lines < kMostLines && !(above = trim(above)).empty(); ++lines) {
        const std::size_t start = above.rfind('\n') + 1;
        try {
            if (auto columns = columns_in_line(first_row, trim(above.substr(start)))) {
                return columns;
            }
        } catch (const FileError&) {
            failure = failure ? failure : std::current_exception();
        }
        above = above.substr(0, start);
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
    return std::nullopt;
}

bool ends_as_matrix(const TextReader& row) {
    const std::size_t end = row.fields().size();
    return row.number(end - 1) == 1 && row.number(end - 2) == 0 && row.number(end - 3) == 0;
}

std::string customary_names(const TextReader& row) {
    constexpr double kLeastNanoseconds = 1e17; // three years after 1970
    const std::string matrix(kKitti);
    switch (row.fields().size()) {
    case 7:
        return std::string(kTum.substr(kTum.find(' ')));
    case 8:
        // ORB-SLAM writes nanoseconds in TUM's order, between blanks.
        if (row.line().find_first_of(",;") != kNotFound && row.number(0) >= kLeastNanoseconds) {
            row.fail("with nanoseconds but no header, the quaternion's w may be first or last; "
                     "give --pose-columns euroc or --pose-columns tum");
        }
        return std::string(kTum);
    case 12:
        return matrix;
    case 13:
        return "time " + matrix;
    case 16:
        return matrix + std::string(kLastRow);
    case 17:
        return ends_as_matrix(row) ? "time " + matrix + std::string(kLastRow) : std::string(kEuroc);
    default:
        row.fail(std::to_string(row.fields().size()) +
                 " numbers, where a TUM pose has 8 and a KITTI pose 12; give " + kNameThem);
    }
}

std::string expand_preset(std::string_view names) {
    for (const auto& [preset, columns] :
         {std::pair{"tum", kTum}, {"euroc", kEuroc}, {"kitti", kKitti}}) {
        if (to_lower(names) == preset) {
            return std::string(columns);
        }
    }
    return std::string(names);
}

} // namespace

bool PoseColumns::has_quaternion() const {
    return std::all_of(quaternion.begin(), quaternion.end(), std::mem_fn(&Column::has_value));
}

bool PoseColumns::is_complete() const {
    const bool has_position = matrix[3] && matrix[7] && matrix[11];
    return has_position && (has_quaternion() || std::all_of(matrix.begin(), matrix.begin() + 12,
                                                            std::mem_fn(&Column::has_value)));
}

PoseColumns find_pose_columns(const TextReader& first_row, std::string_view above,
                              std::string_view names) {
    if (names.empty()) {
        if (const auto named = columns_in_header(first_row, above)) {
            return *named;
        }
    }
    auto columns =
        columns_of(header_of(names.empty() ? customary_names(first_row) : expand_preset(names)));
    if (!columns || !columns->is_complete()) {
        throw InvalidArgument(
            "the pose columns " + excerpt(names) +
            " must name x, y and z, and qx, qy, qz and qw or r11 to r33, once each");
    }
    columns->is_named = !names.empty();
    return *columns;
}

} // namespace ocellus::io::detail
