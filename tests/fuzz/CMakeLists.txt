# The fuzzer is a project of its own, built by clang from the sources that the readers need.
# tools/fuzz.sh builds and runs it.
cmake_minimum_required(VERSION 3.18)
project(ocellus_fuzz CXX)

set(root ${PROJECT_SOURCE_DIR}/../..)
find_library(yaml yaml-cpp REQUIRED)
find_package(OpenCL REQUIRED)
find_path(opencv_headers opencv2/core.hpp PATH_SUFFIXES opencv4 REQUIRED)
find_library(opencv_core opencv_core REQUIRED)
file(GLOB readers CONFIGURE_DEPENDS ${root}/src/io/*.cpp)

add_executable(ocellus-fuzz targets.cpp ${readers} ${root}/tools/cli/formats/containers.cpp
  ${root}/src/primitives/camera.cpp ${root}/src/runtime/operation.cpp ${root}/src/runtime/views.cpp)
target_compile_features(ocellus-fuzz PRIVATE cxx_std_17)
target_include_directories(ocellus-fuzz PRIVATE ${root}/include ${root}/src ${root}/tools)
target_include_directories(ocellus-fuzz SYSTEM PRIVATE ${opencv_headers})
target_compile_definitions(ocellus-fuzz PRIVATE _GLIBCXX_ASSERTIONS)
set(checks -fsanitize=fuzzer,address,undefined,float-cast-overflow -fno-sanitize-recover=all)
target_compile_options(ocellus-fuzz PRIVATE -O1 -gline-tables-only ${checks})
target_link_options(ocellus-fuzz PRIVATE ${checks})
target_link_libraries(ocellus-fuzz PRIVATE ${yaml} OpenCL::OpenCL ${opencv_core})
