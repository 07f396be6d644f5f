// How a command is written. Each is one file in commands/ that registers itself:
//
//     class Invert final : public FileCommand {
//       void declare(Options& options) override {
//         options.inputs(FileKind::PictureOrVideo, "Pictures");
//         options.add_table(option_table(options_));
//         options.output("negative.png", "the inverted picture");
//       }
//       void process(Job& job) override {
//         const cv::Mat picture = job.picture();
//         const cv::Mat negative = job.on_device([&](Queue& queue) {
//           return to_mat(queue, invert(queue, upload_picture(queue, picture), options_));
//         });
//         write_picture(job.output("negative.png"), negative);
//         job.preview([&] { return to_display(negative); });
//       }
//       InvertOptions options_;
//     };
//     const Registration<Invert> kInvert("invert", "Negatives of pictures");
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include <opencv2/core/mat.hpp>

#include "cli/options.hpp"
#include <ocellus/queue.hpp>

namespace ocellus::cli {

class Engine;
struct CommonOptions;
struct Input;

enum class ExitStatus { Done = 0, InputsFailed = 1, BadUsage = 2, NoDevice = 3 };

/// Tells the user something, on standard error. The same text is shown only once in a run.
void note(const std::string& text);

/// Adds to the summary line how a file was read, as in "columns x y z". Equal phrases count once.
void note_reading(const std::string& phrase);

/// Lends a queue of the device.
class DeviceAccess {
public:
    DeviceAccess() = default;
    virtual ~DeviceAccess() = default;
    DeviceAccess(const DeviceAccess&) = delete;
    DeviceAccess& operator=(const DeviceAccess&) = delete;
    DeviceAccess(DeviceAccess&&) = delete;
    DeviceAccess& operator=(DeviceAccess&&) = delete;

    /// Calls `work(Queue&)` and returns its result. Others wait meanwhile, so only upload, compute
    /// and download in it. It may be called again if memory runs out. In a command that joins its
    /// inputs it is called once and alone, and is the place to touch state that the jobs share.
    template <class Work> auto on_device(Work&& work) {
        using Result = std::invoke_result_t<Work, Queue&>;
        if constexpr (std::is_void_v<Result>) {
            lend_queue(work);
        } else {
            std::optional<Result> result;
            lend_queue([&](Queue& queue) { result.emplace(work(queue)); });
            return std::move(result).value();
        }
    }

private:
    virtual void lend_queue(const std::function<void(Queue&)>& work) = 0;
};

/// One input file, or one frame of a video. In a command that joins its inputs, the jobs' first
/// on_device() calls run in input order.
class Job final : public DeviceAccess {
public:
    struct Frame {
        std::size_t number = 0;
        cv::Mat pixels;
    };

    Job(Engine& engine, const Input& input, std::optional<std::size_t> turn,
        std::optional<Frame> frame);
    ~Job() override;
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;
    Job(Job&&) = delete;
    Job& operator=(Job&&) = delete;

    const Input& input() const { return *input_; }
    const std::filesystem::path& file() const;
    /// The file's place among all inputs, from 0, whatever the shard.
    std::size_t index() const;
    std::optional<std::size_t> frame_number() const;
    /// The NAME of its outputs.
    std::string name() const;
    /// The file, and the frame if any, for messages.
    std::string label() const;

    /// read_picture(file()), or the video's frame.
    cv::Mat picture() const;

    /// DIR/NAME.what, whose folder exists. Throws if it is an input.
    std::filesystem::path output(const std::string& what) const;

    /// Writes what `draw` returns as NAME.preview.jpg. With --no-preview it is not called.
    void preview(const std::function<cv::Mat()>& draw) const;
    bool wants_preview() const;

private:
    void lend_queue(const std::function<void(Queue&)>& work) override;

    Engine* engine_;
    const Input* input_;
    std::optional<std::size_t> turn_;
    std::optional<Frame> frame_;
};

/// The run as a whole, for commands that join their inputs.
class Run final : public DeviceAccess {
public:
    explicit Run(Engine& engine) : engine_(&engine) {}

    /// All inputs in order, as Job::index() counts them.
    std::vector<std::filesystem::path> files() const;

    /// A job out of turn, to look at an input in prepare() whichever shard it belongs to.
    Job job(std::size_t index) const;

    /// DIR/name, and DIR/NAME.what for the input of that index. They throw if it is an input.
    std::filesystem::path output(const std::string& name) const;
    std::filesystem::path output(std::size_t index, const std::string& what) const;
    bool wants_preview() const;

    /// Calls `work(0)` to `work(count - 1)` on the worker threads, and rethrows the first failure.
    void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) const;

private:
    void lend_queue(const std::function<void(Queue&)>& work) override;

    Engine* engine_;
};

class Command {
public:
    Command() = default;
    virtual ~Command() = default;
    Command(const Command&) = delete;
    Command& operator=(const Command&) = delete;
    Command(Command&&) = delete;
    Command& operator=(Command&&) = delete;

    /// A command with the syntax of another program reads its arguments here, and returns true.
    virtual bool read_own_arguments(const std::vector<std::string>& /*arguments*/) { return false; }
    virtual void declare(Options& options) = 0;
    virtual ExitStatus execute(const Options& options, const CommonOptions& common) = 0;
};

/// A command of the form `ocellus COMMAND INPUT... -o DIR`.
class FileCommand : public Command {
public:
    /// Once, before any input is read: check options against each other, read what all inputs
    /// share. A UsageError, InvalidArgument or FileError from here ends the run with status 2.
    virtual void prepare(Run& /*run*/) {}

    /// For each input, on several threads at once. An exception fails this input alone.
    virtual void process(Job& job) = 0;

    /// Once, after the last input, if any succeeded: write the joint outputs.
    virtual void finish(Run& /*run*/) {}

    /// Lines to print below the summary line, each with its newline.
    virtual std::string summary() const { return {}; }

    ExitStatus execute(const Options& options, const CommonOptions& common) final;

protected:
    /// Whether the user gave that flag. Not for declare() itself, which comes before the parsing.
    bool is_given(std::string_view flag) const;

private:
    const Options* parsed_ = nullptr;
};

struct CommandEntry {
    const char* name;
    const char* summary;
    std::unique_ptr<Command> (*create)();
};

inline std::vector<CommandEntry>& registered_commands() {
    static std::vector<CommandEntry> commands;
    return commands;
}

template <class T> struct Registration {
    Registration(const char* name, const char* summary) noexcept {
        registered_commands().push_back(
            {name, summary, []() -> std::unique_ptr<Command> { return std::make_unique<T>(); }});
    }
};

} // namespace ocellus::cli
