add_executable(ocellus-samples main.cpp)
ocellus_compile_options(ocellus-samples)
target_link_libraries(ocellus-samples PRIVATE
  ocellus_scenes ocellus::io ocellus::opencv opencv_imgproc opencv_imgcodecs)
