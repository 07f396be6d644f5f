#pragma once

// A workload is a function that a file of workloads/ registers:
//
//     void distance_workloads(Bench& bench) {
//         bench.row("distance-4096", "0.01", [](Row& row) {
//             Queue& queue = row.queue();
//             ...make and upload the input...
//             row.resident([&] { result = distance(queue, sites); });
//             row.check(equals_oracle(queue.download(result)), "distances equal brute force");
//             row.host([&] { queue.download(distance(queue, queue.upload(host_sites))); });
//             row.peer("OpenCV", [&] { cv::distanceTransform(...); });
//         });
//     }
//     const Registration kRegistered(distance_workloads);
//
// OCELLUS_HAS_OPENCV, OCELLUS_HAS_XIMGPROC, OCELLUS_HAS_NANOFLANN and OCELLUS_HAS_NPP say which
// peers were found.

#include <ocellus/queue.hpp>

#include <filesystem>
#include <functional>
#include <optional>

namespace ocellus::bench {

using Work = std::function<void()>;

struct Settings {
    std::vector<std::string> filters;
    std::filesystem::path data;
    double seconds = 0.5; ///< How long each timing goes on, beyond its least number of runs.
    bool peers = true;
    bool profile = false;
    /// Time by the processor time of all threads, which other programs disturb far less.
    bool cpu_time = false;
};

/// Milliseconds over repeated runs.
struct Timing {
    double median = 0;
    double low = 0;  ///< The 10th percentile.
    double high = 0; ///< The 90th percentile.
    std::size_t runs = 0;
};

struct PeerTiming {
    std::string name;
    Timing timing;
};

struct Result {
    std::string workload;
    std::string variant;
    std::optional<Timing> resident;
    std::optional<Timing> host;
    std::vector<PeerTiming> peers;
    std::size_t peak_bytes = 0;  ///< Device memory of a resident run, beyond its inputs.
    std::size_t moved_bytes = 0; ///< Each input read once and each output written once.
    std::vector<StageTime> stages;
    std::string note;
};

/// One line of the report, as its workload sees it.
class Row {
public:
    Row(Queue& queue, const Settings& settings, Result& result)
        : queue_(queue), settings_(settings), result_(result) {}

    Queue& queue() const { return queue_; }

    /// The file at `relative` in the data folder, if both exist. Otherwise the row must use a
    /// sample, and its variant says so.
    std::optional<std::filesystem::path> data_file(const std::string& relative);

    /// Times `work`, whose input is on the device already, with the final wait. One call of it may
    /// do several `frames`; the time is then for each.
    void resident(const Work& work, int frames = 1);
    /// Times `work` from host memory to host memory.
    void host(const Work& work, int frames = 1);

    /// False when peers are switched off, so that a workload can skip their set-up.
    bool wants_peers() const { return settings_.peers; }
    bool wants_cpu_peers() const;
    bool wants_nvidia_peers() const;
    /// Times a rival, which must wait for its own work. The fastest is the one compared against.
    void peer(const std::string& name, const Work& work, int frames = 1);

    /// Fails the row unless `holds`. Every row checks the result that it timed.
    void check(bool holds, const std::string& claim);
    bool was_checked() const { return checked_; }

    /// The bytes of the inputs and outputs, from which the report works out the floor.
    void moves(std::size_t bytes) { result_.moved_bytes = bytes; }
    /// A fact about the result for the report, such as a count or an error.
    void note(const std::string& text) { result_.note = text; }

private:
    Queue& queue_;
    const Settings& settings_;
    Result& result_;
    bool checked_ = false;
    bool uses_sample_ = false;
};

/// Runs the rows that the filters ask for.
class Bench {
public:
    using Report = std::function<void(const Result&)>;

    Bench(const Context& context, Settings settings, Report report)
        : context_(context), settings_(std::move(settings)), report_(std::move(report)) {}

    /// `variant` is empty for a workload's main row. A row that fails is named, and the rest go on.
    void row(const std::string& workload, const std::string& variant,
             const std::function<void(Row&)>& body);

    void run_all();
    int failures() const { return failures_; }

private:
    const Context& context_;
    Settings settings_;
    Report report_;
    int failures_ = 0;
};

struct Registration {
    explicit Registration(void (*workloads)(Bench&));
};

/// The median and spread of `work` after a warm-up.
Timing time_runs(const Work& work, double seconds, int frames = 1, bool cpu_time = false);

} // namespace ocellus::bench
