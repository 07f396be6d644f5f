# Defines the target opencv_`module` if that module of OpenCV 4 is installed. Debian packages each
# module by itself but OpenCV's CMake files only with all of them, so it is also looked for directly.
function(ocellus_find_opencv_module module)
  if(NOT TARGET opencv_core)
    find_package(OpenCV 4 QUIET)
  endif()
  if(TARGET opencv_${module})
    return()
  endif()
  find_path(OCELLUS_OPENCV_${module}_INCLUDE_DIR opencv2/${module}.hpp PATH_SUFFIXES opencv4)
  find_library(OCELLUS_OPENCV_${module}_LIBRARY opencv_${module})
  if(OCELLUS_OPENCV_${module}_INCLUDE_DIR AND OCELLUS_OPENCV_${module}_LIBRARY)
    add_library(opencv_${module} UNKNOWN IMPORTED)
    set_target_properties(opencv_${module} PROPERTIES
      IMPORTED_LOCATION ${OCELLUS_OPENCV_${module}_LIBRARY}
      INTERFACE_INCLUDE_DIRECTORIES ${OCELLUS_OPENCV_${module}_INCLUDE_DIR})
  endif()
endfunction()
