#pragma once

#include "runtime/host_copy.hpp"
#include "runtime/pacer.hpp"
#include "runtime/pinned_pool.hpp"
#include "runtime/pool.hpp"
#include "runtime/profiler.hpp"

#include <array>
#include <list>
#include <map>
#include <unordered_map>

namespace ocellus::detail {

struct LoadedKernel {
    cl::Kernel kernel;
    std::string stage; ///< The name in profiles and errors, such as "voronoi/solve_rows".
    /// The type of each argument of the last launch that was checked against the declaration.
    std::vector<const char*> checked_types;
};

/// A queue's own kernel objects for a program: setting arguments is not safe across threads.
struct LoadedProgram {
    BuiltProgram built;
    std::string family; ///< What stands before each kernel's name in its stage.
    std::map<std::string, LoadedKernel, std::less<>> kernels;
};

/// Pinned memory through which plain transfers pass, a piece at a time.
struct StagingSlot {
    std::shared_ptr<void> memory;
    std::size_t bytes = 0;
    cl::Event last_use;
};

struct QueueState {
    QueueState(const Context& owner, cl::CommandQueue commands, const QueueOptions& options);
    ~QueueState();
    QueueState(const QueueState&) = delete;
    QueueState& operator=(const QueueState&) = delete;

    /// As the free function; after a failed allocation it also frees the pool's idle memory.
    void check(cl_int status, std::string_view action) const;

    Context context;
    cl::CommandQueue queue;
    /// Expires as the queue closes, after which nothing else waits for a command on it.
    std::shared_ptr<void> lifetime = std::make_shared<char>();
    std::shared_ptr<Pool> pool;
    std::shared_ptr<PinnedPool> pinned;
    Profiler profiler;
    Pacer pacer;
    std::unordered_map<std::string, LoadedProgram> programs;
    std::list<std::pair<std::string, std::shared_ptr<void>>> tables; ///< The last used first.
    std::array<StagingSlot, 3> staging;
    std::size_t next_staging = 0;
    std::shared_ptr<void> mailbox; ///< Pinned, for short reads.
    ParallelCopier copier;
    bool poisons_memory = false;
};

} // namespace ocellus::detail
