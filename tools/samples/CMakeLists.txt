add_executable(ocellus-samples main.cpp)
ocellus_compile_options(ocellus-samples)
target_link_libraries(ocellus-samples PRIVATE
  ocellus_support ocellus_opencv_internal opencv_imgproc opencv_imgcodecs)
