# The fuzzer is a project of its own, built by clang from the sources that the readers need.
# tools/fuzz.sh builds and runs it.
cmake_minimum_required(VERSION 3.18)
project(ocellus_fuzz CXX)

set(root ${PROJECT_SOURCE_DIR}/../..)
find_library(yaml yaml-cpp REQUIRED)
include(${root}/cmake/ImportLibrary.cmake)
ocellus_import_library(pugixml pugixml.hpp)
ocellus_import_library(lzf lzf.h liblzf)
ocellus_import_library(exif libexif/exif-data.h)
ocellus_import_library(nifti2 nifti2_io.h nifti)
find_package(PkgConfig REQUIRED)
pkg_check_modules(OpenEXR REQUIRED IMPORTED_TARGET OpenEXR)
find_package(OpenCL REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_path(opencv_headers opencv2/core.hpp PATH_SUFFIXES opencv4 REQUIRED)
find_library(opencv_core opencv_core REQUIRED)
find_library(opencv_imgproc opencv_imgproc REQUIRED)
foreach(package PNG JPEG TIFF ZLIB)
  find_package(${package} REQUIRED)
endforeach()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp ${root}/src/io/*.cpp
  ${root}/tools/cli/formats/*.cpp ${root}/tools/cli/layer_files/*.cpp)
foreach(name engine/console engine/folder engine/pairing file_kind files options picture_range
    pictures tables text volumes/nifti volumes/stack volumes/tiff_description volumes/tiff_input
    volumes/tiff_output volumes/values)
  list(APPEND sources ${root}/tools/cli/${name}.cpp)
endforeach()
add_executable(ocellus-fuzz ${sources}
  ${root}/src/geometry/camera.cpp ${root}/src/geometry/pose.cpp ${root}/src/geometry/rig.cpp
  ${root}/src/runtime/operation.cpp ${root}/src/runtime/views.cpp
  ${root}/src/primitives/value_range.cpp ${root}/src/runtime/disk_cache.cpp
  ${root}/src/runtime/pocl_cache.cpp)
target_compile_features(ocellus-fuzz PRIVATE cxx_std_17)
target_include_directories(ocellus-fuzz PRIVATE ${root}/include ${root}/src ${root}/cl ${root}/tools)
target_include_directories(ocellus-fuzz SYSTEM PRIVATE ${opencv_headers})
# There is no module of codecs here: what OpenCV would decode is refused.
target_compile_definitions(ocellus-fuzz PRIVATE _GLIBCXX_ASSERTIONS
  OCELLUS_CODECS_FOLDER="." OCELLUS_CODECS_NAME="none")
set(checks -fsanitize=fuzzer,address,undefined,float-cast-overflow -fno-sanitize-recover=all)
target_compile_options(ocellus-fuzz PRIVATE -O1 -gline-tables-only ${checks})
target_link_options(ocellus-fuzz PRIVATE ${checks})
target_link_libraries(ocellus-fuzz PRIVATE ${yaml} OpenCL::OpenCL ${opencv_core} ${opencv_imgproc}
  PNG::PNG JPEG::JPEG TIFF::TIFF ${CMAKE_DL_LIBS}
  Eigen3::Eigen imported::pugixml imported::lzf imported::exif imported::nifti2 ZLIB::ZLIB
  PkgConfig::OpenEXR)
