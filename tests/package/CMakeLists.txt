# A stranger's project, which .ci/steps/package builds outside the checkout with copies of the
# examples. It takes Ocellus from OCELLUS_URL, from the folder OCELLUS_SOURCE, or as installed.
cmake_minimum_required(VERSION 3.21)
project(consumer CXX)

if(OCELLUS_URL)
  include(FetchContent)
  FetchContent_Declare(ocellus GIT_REPOSITORY ${OCELLUS_URL} GIT_TAG ${OCELLUS_TAG})
  FetchContent_MakeAvailable(ocellus)
elseif(OCELLUS_SOURCE)
  add_subdirectory(${OCELLUS_SOURCE} ocellus)
else()
  find_package(ocellus 0.1 REQUIRED COMPONENTS io opencv)
  add_executable(matrix matrix.cpp)
  target_link_libraries(matrix PRIVATE ocellus::opencv)
endif()
if(TARGET ocellus-bench OR TARGET ocellus_scenes)
  message(FATAL_ERROR "Ocellus added its tools or tests to another project")
endif()

add_executable(distance distance.cpp)
target_link_libraries(distance PRIVATE ocellus::ocellus)
add_executable(neighbors neighbors.cpp)
target_link_libraries(neighbors PRIVATE ocellus::io)
