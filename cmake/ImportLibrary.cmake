# Defines the target imported::`library` and sets OCELLUS_`library`_FOUND, if that library and its
# header are installed. It serves the small libraries that not every system packages with CMake
# files. Further arguments are folders within the include path where the header may lie.
function(ocellus_import_library library header)
  find_path(OCELLUS_${library}_INCLUDE_DIR ${header} PATH_SUFFIXES ${ARGN})
  find_library(OCELLUS_${library}_LIBRARY ${library})
  if(NOT OCELLUS_${library}_INCLUDE_DIR OR NOT OCELLUS_${library}_LIBRARY)
    return()
  endif()
  set(OCELLUS_${library}_FOUND TRUE PARENT_SCOPE)
  if(NOT TARGET imported::${library})
    add_library(imported::${library} UNKNOWN IMPORTED)
    set_target_properties(imported::${library} PROPERTIES
      IMPORTED_LOCATION ${OCELLUS_${library}_LIBRARY}
      INTERFACE_INCLUDE_DIRECTORIES ${OCELLUS_${library}_INCLUDE_DIR})
  endif()
endfunction()
