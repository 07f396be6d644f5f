#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include "support/device.hpp"

#include <iostream>

int main(int argc, char** argv) {
    constexpr int kSkipped = 77; // SKIP_RETURN_CODE in CMakeLists.txt
    if (argc > 1 && std::string_view(argv[1]) == "[data]" && !ocellus::test::has_data()) {
        std::cout << "skipped: OCELLUS_DATA does not name the folder of data sets\n";
        return kSkipped;
    }
    const int failures = Catch::Session().run(argc, argv);
    ocellus::test::close_queues();
    return failures == 0 ? 0 : 1;
}
