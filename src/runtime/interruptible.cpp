#include "runtime/interruptible.hpp"

#include "runtime/queue_state.hpp"
#include "runtime/tuning.hpp"

#include <ocellus/interruption.hpp>

#include <algorithm>

namespace ocellus {

void set_interruption_check(Queue& queue, std::function<void()> check) {
    queue.state().pacer = detail::Pacer(std::move(check), queue.context().device().type);
}

std::size_t detail::interruptible_tasks(const Queue& queue, std::size_t previous,
                                        std::size_t most) {
    constexpr std::size_t kGrowth = 4;
    Pacer& pacer = queue.state().pacer;
    if (!pacer.has_check()) {
        return most;
    }
    if (previous == 0) {
        return std::min(static_cast<std::size_t>(tuning(queue).compute_units), most);
    }
    return pacer.catch_up() ? previous : std::min(kGrowth * previous, most);
}

} // namespace ocellus
