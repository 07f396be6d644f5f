# For `ocellus devices --check`, and for the tests of load that need all five families at once.
add_library(ocellus_self_test STATIC self_test.cpp)
ocellus_compile_options(ocellus_self_test)
target_include_directories(ocellus_self_test PUBLIC ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(ocellus_self_test PUBLIC ocellus_internal)
