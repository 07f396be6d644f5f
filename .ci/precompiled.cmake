# For the cross builds, which do not optimise, and so spend most of their time on these headers.
foreach(target ocellus_objects ocellus_io_objects)
  cmake_language(EVAL CODE "cmake_language(DEFER CALL target_precompile_headers ${target} PRIVATE
    <algorithm> <cmath> <filesystem> <map> <sstream> <ocellus/option_table.hpp> <ocellus/queue.hpp>)")
endforeach()
