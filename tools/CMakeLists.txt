add_subdirectory(bench)

# Each target that the command needs, and the package that has it.
set(targets opencv_imgproc opencv_imgcodecs opencv_videoio
  PNG::PNG JPEG::JPEG TIFF::TIFF imported::exif imported::nifti2 ZLIB::ZLIB
  PkgConfig::OpenEXR imported::heif imported::avformat imported::avcodec)
set(packages libopencv-imgproc-dev libopencv-imgcodecs-dev libopencv-videoio-dev
  libpng-dev libjpeg-dev libtiff-dev libexif-dev libnifti2-dev zlib1g-dev
  libopenexr-dev libheif-dev libavformat-dev libavcodec-dev)
set(missing "")
foreach(target package IN ZIP_LISTS targets packages)
  if(NOT TARGET ${target})
    list(APPEND missing ${package})
  endif()
endforeach()

if(NOT OCELLUS_WITH_OPENCV)
  message(STATUS "OCELLUS_WITH_OPENCV is off, so the ocellus command is not built.")
elseif(missing)
  list(JOIN missing ", " missing)
  ocellus_missing("${missing}" "the ocellus command")
else()
  add_subdirectory(cli)
  add_subdirectory(codecs)
  add_subdirectory(samples)
  if(OCELLUS_INSTALL)
    add_subdirectory(shell)
  endif()
endif()
