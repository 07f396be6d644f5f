# For `ocellus devices`, and for the tests that need all families at once.
add_library(ocellus_self_test STATIC self_test.cpp rehearsals.cpp)
ocellus_compile_options(ocellus_self_test)
target_include_directories(ocellus_self_test PUBLIC ${PROJECT_SOURCE_DIR}/tools)
# Its users choose between the public library and the one with the private names.
target_include_directories(ocellus_self_test PRIVATE ${PROJECT_SOURCE_DIR}/include)

# The self-test with nothing but the core library, for systems on which the command is not built.
add_executable(ocellus-digests digests.cpp)
ocellus_compile_options(ocellus-digests)
target_link_libraries(ocellus-digests PRIVATE ocellus_self_test ocellus::ocellus)
