# The device and the files that the tests share.
ocellus_sources(sources .)
add_library(ocellus_support STATIC ${sources})
ocellus_compile_options(ocellus_support)
target_include_directories(ocellus_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(ocellus_support PUBLIC ocellus_scenes ocellus_io_internal ocellus_internal)
