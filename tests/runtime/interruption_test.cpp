#include "catch.hpp"
#include "runtime/operation.hpp"
#include "support/device.hpp"

#include <ocellus/interruption.hpp>

using namespace ocellus;
using namespace ocellus::detail;

TEST_CASE("a check stops work between launches, and the host stays close behind the device") {
    struct Stop {};
    constexpr std::size_t kLaunches = 200;
    constexpr std::size_t kMostAhead = 66;
    Queue queue(test::queue().context());
    std::vector<Event> marks;
    std::size_t overdue = 0;
    set_interruption_check(queue, [&] {
        overdue += marks.size() > kMostAhead && !marks[marks.size() - kMostAhead].done() ? 1 : 0;
        if (marks.size() == kLaunches) {
            throw Stop();
        }
    });
    const auto byte = queue.upload(std::vector<std::uint8_t>{9});
    const Program program(queue, "runtime/idle.cl");
    const auto launch_many = [&] {
        for (std::size_t i = 0; i < 2 * kLaunches; ++i) {
            program.launch("idle", tasks(1), byte);
            marks.push_back(queue.mark());
        }
    };
    CHECK_THROWS_AS(launch_many(), Stop);
    CHECK(marks.size() == kLaunches);
    CHECK(overdue == 0);

    set_interruption_check(queue, {});
    launch_many();
    CHECK(read_value(queue, byte) == 0);
}
