#include "cli/commands/enblend/request.hpp"

#include <charconv>
#include <climits>
#include <cstdio>

#include "cli/options.hpp"
#include "cli/text.hpp"

namespace ocellus::cli::enblend {
namespace {

constexpr const char* kHelp = R"(Blend the layers of a panorama, with the arguments of enblend
Usage: ocellus-enblend [OPTIONS] [-o FILE] INPUT...

INPUT is a TIFF, PNG or OpenEXR layer, or @FILE for a response file that lists some.

  -o, --output=FILE        .tif, .png, .jpg or .exr (default: a.tif)
  -f WxH[+X+Y]             The canvas holds at least this
  -w, --wrap[=MODE]        horizontal or none: the left edge joins the right
  -l, --levels=N           At most N levels; if negative, that many fewer
  -d, --depth=DEPTH        8, 16 or r32 (default: the layers')
  --compression=KIND       TIFF: none, packbits, lzw or deflate. JPEG: 0 to 100
  -g                       Call a TIFF's alpha associated
  --fine-mask              Find seams at full size; all layers are then held in memory
  --primary-seam-generator=nft --no-optimize
                           Seams midway, whatever the pictures show
  --layer-selector=WHICH   all-layers, first-layer, last-layer or largest-layer of a file
  -v, --verbose            Name each file as it is read and written

Not in enblend:
  --gain                   Even out exposure and white balance, by the overlaps
  --bigtiff                Write BigTIFF even below 4 GiB
  --device=SPEC            An index, gpu, cpu or part of a name; see 'ocellus devices'

Flags that only tune enblend are accepted. Those that ask for what Ocellus lacks are refused.)";

int whole_number(const std::string& text, int least, int most) {
    int number = 0;
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, number);
    if (error != std::errc() || stop != end || number < least || number > most) {
        throw UsageError("'" + text + "' is no whole number from " + std::to_string(least) +
                         " to " + std::to_string(most));
    }
    return number;
}

/// The number of `text` among `words`. Other words may be enblend's, but are not ours.
std::size_t supported(const std::vector<std::string>& words, const std::string& text) {
    const auto found = std::find(words.begin(), words.end(), to_lower(text));
    if (found == words.end()) {
        throw UsageError("'" + text + "' is not supported; Ocellus has " + alternatives(words));
    }
    return static_cast<std::size_t>(found - words.begin());
}

/// WxH, WxH+X+Y, or as the manual spells it WxH+xX+yY.
cv::Rect geometry_of(const std::string& text) {
    const std::string lower = to_lower(text);
    for (const char* pattern : {"%8dx%8d+%8d+%8d%n", "%8dx%8d+x%8d+y%8d%n"}) {
        for (const std::string& whole : {lower, lower + "+0+0"}) {
            cv::Rect box;
            int length = 0;
            // NOLINTNEXTLINE(cert-err34-c): eight digits cannot overflow
            std::sscanf(whole.c_str(), pattern, &box.width, &box.height, &box.x, &box.y, &length);
            if (static_cast<std::size_t>(length) == whole.size() && !box.empty()) {
                return box;
            }
        }
    }
    throw UsageError("'" + text + "' is not WIDTHxHEIGHT or WIDTHxHEIGHT+X+Y");
}

/// enblend counts the picture itself as a level.
int halvings_of(const std::string& text) {
    constexpr int kMostLevels = 29;
    constexpr int kMostHalvings = 12;
    if (to_lower(text) == "auto" || to_lower(text) == "automatic") {
        return 0;
    }
    const int levels = whole_number(text, -kMostLevels, kMostLevels);
    if (levels == 0) {
        throw UsageError("cannot be 0");
    }
    return levels > 0 ? std::clamp(levels - 1, 1, kMostHalvings) : std::max(levels, -kMostHalvings);
}

void set_compression(const std::string& text, PanoramaFile& file) {
    const std::size_t mark = text.find_first_of(":;/");
    const bool is_quality = text.find_first_not_of("0123456789") == std::string::npos;
    file.compression = static_cast<Compression>(
        supported({"none", "packbits", "lzw", "deflate", "jpeg", "jpeg-arith"},
                  is_quality ? "jpeg" : text.substr(0, mark)));
    if (is_quality || mark != std::string::npos) {
        file.jpeg_quality = whole_number(is_quality ? text : text.substr(mark + 1), 0, 100);
    }
}

ChannelType depth_named(const std::string& text) {
    const std::size_t word =
        supported({"8", "uint8", "16", "uint16", "r32", "real32", "float"}, text);
    return static_cast<ChannelType>(std::min<std::size_t>(word / 2, 2));
}

/// The request, and what is settled only by all flags together.
struct Reading : Request {
    Selector selector = Selector::All;
    bool starts_midway = false;
    bool optimizes = true;
};

using Text = const std::string&;

enum class Value { None, Needed, Attached }; ///< An attached one may be left out.

struct Flag {
    char letter; ///< Or 0.
    std::string_view name;
    Value value;
    void (*apply)(Reading&, Text);
};

void only_tunes(Reading& /*request*/, Text /*value*/) {}

void is_lacking(Reading& /*request*/, Text /*value*/) {
    throw UsageError("is not supported by Ocellus; leave it out, or use enblend itself");
}

// clang-format off
constexpr Flag kFlags[] = {
    {'o', "output", Value::Needed, [](Reading& r, Text v) { r.output = v; }},
    {'f', "", Value::Needed, [](Reading& r, Text v) { r.least_canvas = geometry_of(v); }},
    {'w', "wrap", Value::Attached, [](Reading& r, Text v) {
        r.wraps = v.empty() || supported({"horizontal", "none", "open"}, v) == 0; }},
    {'l', "levels", Value::Needed, [](Reading& r, Text v) { r.stitch.levels = halvings_of(v); }},
    {'d', "depth", Value::Needed, [](Reading& r, Text v) { r.depth = depth_named(v); }},
    {0, "compression", Value::Needed, [](Reading& r, Text v) { set_compression(v, r.file); }},
    {'z', "", Value::None, [](Reading& r, Text) { r.file.compression = Compression::Lzw; }},
    {'g', "", Value::None, [](Reading& r, Text) { r.file.associated_alpha = true; }},
    {0, "blend-colorspace", Value::Needed, [](Reading&, Text v) {
        supported({"identity", "id", "unit"}, v); }},
    {0, "fine-mask", Value::None, [](Reading& r, Text) { r.stitch.seam_pixels = INT_MAX; }},
    {0, "coarse-mask", Value::Attached, [](Reading& r, Text v) {
        r.stitch.seam_pixels = v == "1" ? INT_MAX : StitchOptions().seam_pixels; }},
    {0, "optimize", Value::None, [](Reading& r, Text) { r.optimizes = true; }},
    {0, "no-optimize", Value::None, [](Reading& r, Text) { r.optimizes = false; }},
    {0, "primary-seam-generator", Value::Needed, [](Reading& r, Text v) {
        r.starts_midway = supported({"nearest-feature-transform", "nft", "graph-cut", "gc"}, v) < 2; }},
    {0, "layer-selector", Value::Needed, [](Reading& r, Text v) { r.selector = selector_named(v); }},
    {'v', "verbose", Value::Attached, [](Reading& r, Text v) { r.is_verbose = v != "0"; }},
    {'h', "help", Value::None, [](Reading& r, Text) { r.answer = kHelp; }},
    {'V', "version", Value::None, [](Reading& r, Text) {
        r.answer = std::string("ocellus-enblend ") + version(); }},

    {0, "gain", Value::None, [](Reading& r, Text) { r.stitch.gain = true; }},
    {0, "bigtiff", Value::None, [](Reading& r, Text) { r.file.big_tiff = true; }},
    {0, "device", Value::Needed, [](Reading& r, Text v) { r.device = v; }},

    {'a', "pre-assemble", Value::None, only_tunes},
    {0, "no-pre-assemble", Value::None, only_tunes},
    {'x', "", Value::None, only_tunes},
    {0, "no-ciecam", Value::None, only_tunes},
    {0, "fallback-profile", Value::Needed, only_tunes}, // for colour spaces that are refused
    {0, "parameter", Value::Needed, only_tunes},
    {0, "no-parameter", Value::Needed, only_tunes},
    {0, "image-difference", Value::Needed, only_tunes},
    {0, "optimizer-weights", Value::Needed, only_tunes},
    {0, "mask-vectorize", Value::Needed, only_tunes},
    {0, "anneal", Value::Needed, only_tunes},
    {0, "dijkstra", Value::Needed, only_tunes},
    // Those of other versions and builds, which old projects still pass.
    {'b', "", Value::Needed, only_tunes},
    {'m', "", Value::Needed, only_tunes},
    {0, "gpu", Value::None, only_tunes},
    {0, "no-gpu", Value::None, only_tunes},
    {0, "prefer-gpu", Value::Needed, only_tunes},
    {0, "smooth-difference", Value::Needed, only_tunes},

    {'c', "ciecam", Value::None, is_lacking},
    {0, "load-masks", Value::Attached, is_lacking},
    {0, "save-masks", Value::Attached, is_lacking},
    {0, "visualize", Value::Attached, is_lacking},
};
// clang-format on

[[noreturn]] void refuse_unknown(const std::string& flag) {
    throw UsageError(flag + " is not known; see 'ocellus enblend --help'");
}

/// A name may be cut short, as long as it stays clear.
const Flag& flag_named(const std::string& name) {
    std::vector<const Flag*> matches;
    for (const Flag& flag : kFlags) {
        if (flag.name == name) {
            return flag;
        }
        if (flag.name.substr(0, name.size()) == name) {
            matches.push_back(&flag);
        }
    }
    if (matches.size() != 1) {
        refuse_unknown("--" + name);
    }
    return *matches.front();
}

/// Reads arguments as GNU's getopt_long does, which not every system has.
class Parser {
public:
    explicit Parser(const std::vector<std::string>& arguments)
        : next_(arguments.begin()), end_(arguments.end()) {}

    /// Returns the arguments that are no flags.
    std::vector<std::string> read(Reading& request) {
        std::vector<std::string> names;
        while (next_ != end_) {
            const std::string& argument = *next_++;
            if (argument == "--") {
                names.insert(names.end(), std::exchange(next_, end_), end_);
            } else if (argument.rfind("--", 0) == 0 && argument[2] != '=') {
                read_word(argument, request);
            } else if (argument.size() > 1 && argument[0] == '-') {
                read_letters(argument, request);
            } else {
                names.push_back(argument);
            }
        }
        return names;
    }

private:
    void read_word(const std::string& argument, Reading& request) {
        const std::size_t equals = argument.find('=');
        const std::string name = argument.substr(0, equals).substr(2);
        const Flag& flag = flag_named(name);
        apply(flag, "--" + std::string(flag.name),
              equals == std::string::npos ? "" : argument.substr(equals + 1), request);
    }

    void read_letters(const std::string& argument, Reading& request) {
        for (std::size_t i = 1; i < argument.size(); ++i) {
            const std::string spelling{'-', argument[i]};
            const Flag* flag = std::find_if(std::begin(kFlags), std::end(kFlags),
                                            [&](const Flag& f) { return f.letter == argument[i]; });
            if (flag == std::end(kFlags)) {
                refuse_unknown(spelling);
            }
            if (flag->value != Value::None) {
                return apply(*flag, spelling, argument.substr(i + 1), request);
            }
            apply(*flag, spelling, "", request);
        }
    }

    void apply(const Flag& flag, const std::string& spelling, std::string value, Reading& request) {
        if (flag.value == Value::Needed && value.empty() && next_ != end_) {
            value = *next_++;
        }
        try {
            if (flag.value != Value::Attached && value.empty() != (flag.value == Value::None)) {
                throw UsageError(value.empty() ? "needs a value" : "takes no value");
            }
            flag.apply(request, value);
        } catch (const UsageError& error) {
            throw UsageError(spelling + ": " + error.what());
        }
    }

    std::vector<std::string>::const_iterator next_;
    std::vector<std::string>::const_iterator end_;
};

void check_output(const Request& request) {
    const std::optional<FileFormat> format = format_named_by(request.output);
    if (!format) {
        throw UsageError("--output: " + request.output.u8string() +
                         " does not end in .tif, .png, .jpg or .exr");
    }
    if (format == FileFormat::Tiff && request.file.compression >= Compression::Jpeg) {
        throw UsageError("--compression: jpeg is not supported in a TIFF file");
    }
}

} // namespace

Request read_request(const std::vector<std::string>& arguments) {
    Reading request;
    const std::vector<std::string> names = Parser(arguments).read(request);
    if (!request.answer.empty()) {
        return request;
    }
    check_output(request);
    if (request.starts_midway && !request.optimizes) {
        request.stitch.method = DistanceMethod::Exact;
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
        // The manual writes a space after the @.
        const bool is_split = names[i] == "@" && i + 1 < names.size();
        add_inputs(is_split ? '@' + names[++i] : names[i], request.selector, request.inputs);
    }
    return request;
}

} // namespace ocellus::cli::enblend
