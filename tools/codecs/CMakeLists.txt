# The command looks for this module beside itself, and then where it is installed.
add_library(ocellus-codecs MODULE codecs.cpp container.cpp heif.cpp)
ocellus_compile_options(ocellus-codecs)
set_target_properties(ocellus-codecs PROPERTIES PREFIX "" WINDOWS_EXPORT_ALL_SYMBOLS ON
  LIBRARY_OUTPUT_DIRECTORY $<TARGET_FILE_DIR:ocellus-cli>)
target_link_libraries(ocellus-codecs PRIVATE opencv_core opencv_imgcodecs opencv_videoio
  imported::heif imported::avformat imported::avcodec)
add_dependencies(ocellus-cli ocellus-codecs)
