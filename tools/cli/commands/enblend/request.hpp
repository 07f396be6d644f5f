// What enblend's arguments ask for. The meaning of each is from the manual of enblend 4.2.
#pragma once

#include "cli/layer_files/layer_files.hpp"

#include <ocellus/stitch.hpp>

namespace ocellus::cli::enblend {

/// Which pages of a file are layers.
enum class Selector { All, First, Last, Largest, None };
/// Throws UsageError.
Selector selector_named(const std::string& name);

struct Input {
    std::filesystem::path file;
    Selector selector = Selector::All;
};

/// Appends a file, or for @FILE all that this response file lists. Throws UsageError or FileError.
void add_inputs(const std::string& argument, Selector selector, std::vector<Input>& inputs);

struct Request {
    /// If not empty, this is printed and nothing else is done.
    std::string answer;

    std::vector<Input> inputs;
    std::filesystem::path output = "a.tif";
    /// The canvas holds at least this.
    cv::Rect least_canvas;
    bool wraps = false;
    std::optional<ChannelType> depth;
    StitchOptions stitch;
    PanoramaFile file;
    std::string device;
    bool is_verbose = false;
};

/// Throws UsageError, naming the flag, for one that is unknown or that asks for what we lack.
Request read_request(const std::vector<std::string>& arguments);

} // namespace ocellus::cli::enblend
