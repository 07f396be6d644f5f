add_subdirectory(bench)

if(OCELLUS_WITH_OPENCV AND TARGET opencv_imgcodecs AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/cli/CMakeLists.txt)
  add_subdirectory(cli)
else()
  message(STATUS "No OpenCV: the ocellus command is not built")
endif()
