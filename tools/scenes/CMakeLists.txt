# Generated scenes and the checks against their truth, for the benchmark, the demo and the tests.
ocellus_sources(sources .)
add_library(ocellus_scenes STATIC ${sources})
ocellus_compile_options(ocellus_scenes)
target_include_directories(ocellus_scenes PUBLIC ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(ocellus_scenes PUBLIC Threads::Threads)
# Its users choose between the public library and the one with the private names.
target_include_directories(ocellus_scenes PRIVATE ${PROJECT_SOURCE_DIR}/include)
