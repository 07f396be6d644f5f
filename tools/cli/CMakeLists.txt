find_package(JPEG QUIET)
ocellus_require(JPEG_FOUND "libjpeg (libjpeg-dev)")
ocellus_require(TIFF_FOUND "libtiff (libtiff-dev)")
if(NOT TARGET opencv_videoio)
  ocellus_require(FALSE "OpenCV's videoio module (libopencv-videoio-dev)")
endif()

ocellus_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_executable(ocellus-cli ${sources})
ocellus_compile_options(ocellus-cli)
set_target_properties(ocellus-cli PROPERTIES OUTPUT_NAME ocellus)
target_include_directories(ocellus-cli PRIVATE ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(ocellus-cli PRIVATE
  ocellus_opencv_internal ocellus_io_internal ocellus_internal
  opencv_imgproc opencv_imgcodecs opencv_videoio
  JPEG::JPEG TIFF::TIFF CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads)

# Parsing the arguments takes no time, but optimising the parser takes long.
if(NOT MSVC)
  set_source_files_properties(engine/arguments.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()
