cmake_minimum_required(VERSION 3.21)
project(ocellus
  VERSION 0.1.0
  DESCRIPTION "Geometry from pictures, depth maps and point clouds on any OpenCL device"
  LANGUAGES CXX)

option(OCELLUS_BUILD_TOOLS "Build ocellus and ocellus-bench" ${PROJECT_IS_TOP_LEVEL})
option(OCELLUS_BUILD_TESTS "Build the tests and the examples" ${PROJECT_IS_TOP_LEVEL})
option(OCELLUS_WITH_OPENCV "Use OpenCV where it is found" ON)
option(OCELLUS_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endif()

include(GNUInstallDirs)
include(cmake/Targets.cmake)
include(cmake/EmbedKernels.cmake)
include(third_party/Dependencies.cmake)

add_subdirectory(src)
if(OCELLUS_BUILD_TOOLS OR OCELLUS_BUILD_TESTS)
  add_subdirectory(tests/support)
endif()
if(OCELLUS_BUILD_TOOLS)
  add_subdirectory(tools)
endif()
if(OCELLUS_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
