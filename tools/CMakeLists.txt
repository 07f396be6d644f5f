add_subdirectory(bench)

if(TARGET ocellus_opencv AND TARGET opencv_imgcodecs)
  add_subdirectory(cli)
  target_link_libraries(ocellus-cli PRIVATE ocellus_self_test)
  add_subdirectory(samples)
else()
  message(STATUS "No OpenCV: the ocellus command is not built")
endif()
