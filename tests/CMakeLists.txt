# One program for each folder of *_test.cpp files. Its [data] cases, which read the data sets in
# OCELLUS_DATA, are a CTest test of their own, so that they show as skipped without it.

add_subdirectory(support)
add_library(ocellus_test_main STATIC main.cpp)
ocellus_compile_options(ocellus_test_main)
target_link_libraries(ocellus_test_main PUBLIC ocellus_support Catch2::Catch2)

file(GLOB operations RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS
  image/* depth/* cloud/* volume/*)
foreach(folder runtime primitives geometry io opencv system ${operations})
  ocellus_sources(sources ${folder})
  if(NOT sources OR (folder STREQUAL opencv AND NOT TARGET ocellus_opencv))
    continue()
  endif()
  get_filename_component(name ${folder} NAME)
  set(target ocellus_test_${name})
  add_executable(${target} ${sources})
  ocellus_compile_options(${target})
  target_link_libraries(${target} PRIVATE ocellus_test_main OpenCL::OpenCL)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -O1) # halves the time that assertions take to compile
  endif()
  add_test(NAME ${name} COMMAND ${target} "~[data]~[.]")
  if(NOT name MATCHES "^(geometry|io|opencv)$")
    set_tests_properties(${name} PROPERTIES LABELS kernels) # worth running in each shape
  endif()
  foreach(source ${sources})
    file(STRINGS ${source} data_cases REGEX "\\[data\\]")
    if(data_cases AND NOT TEST ${name}.data)
      add_test(NAME ${name}.data COMMAND ${target} "[data]")
      set_tests_properties(${name}.data PROPERTIES SKIP_RETURN_CODE 77)
    endif()
  endforeach()
endforeach()

if(TARGET ocellus_test_opencv)
  target_link_libraries(ocellus_test_opencv PRIVATE ocellus_opencv_internal
    $<TARGET_NAME_IF_EXISTS:opencv_imgproc>)

  # tools/fuzz.sh builds the fuzzer. This gives clang-tidy the flags for its source.
  add_library(ocellus_fuzz_targets OBJECT EXCLUDE_FROM_ALL fuzz/main.cpp fuzz/library_targets.cpp fuzz/command_targets.cpp)
  ocellus_compile_options(ocellus_fuzz_targets)
  target_include_directories(ocellus_fuzz_targets PRIVATE ${PROJECT_SOURCE_DIR}/tools)
  target_link_libraries(ocellus_fuzz_targets PRIVATE ocellus_support opencv_core)
endif()
foreach(target ocellus_test_runtime ocellus_test_system)
  target_include_directories(${target} SYSTEM PRIVATE ${OCELLUS_CLHPP_INCLUDE_DIR})
endforeach()
target_link_libraries(ocellus_test_system PRIVATE ocellus_self_test)

add_subdirectory(cli)
add_subdirectory(released)
if(OCELLUS_BUILD_PYTHON)
  add_subdirectory(python)
  if(TARGET ocellus-cli)
    add_subdirectory(docs)
  endif()
endif()

if(TARGET ocellus-bench)
  # The rows check their own results; no time is judged here.
  add_test(NAME bench COMMAND ocellus-bench --json --seconds 0 --no-peers --filter "freespace/$")
  set_tests_properties(bench PROPERTIES PASS_REGULAR_EXPRESSION
    "workload.: .freespace.*device.*ms.: [0-9].*host_ms.: [0-9].*peer.: null.*peer_ms")
endif()
if(TARGET ocellus_opencv)
  # Built by .ci/steps/package; this gives clang-tidy its flags.
  add_library(ocellus_consumer OBJECT EXCLUDE_FROM_ALL package/matrix.cpp)
  ocellus_compile_options(ocellus_consumer)
  target_link_libraries(ocellus_consumer PRIVATE ocellus::opencv)
endif()
