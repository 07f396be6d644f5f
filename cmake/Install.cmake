# The relocatable package: libraries, headers, CMake and pkg-config files, tools, and CPack.

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/ocellus)

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
if(APPLE)
  set(own_folder @loader_path)
else()
  set(own_folder $ORIGIN)
endif()

# `static_libraries` are those that a static build leaves for the user's link.
function(ocellus_install_library library pc_requires static_libraries)
  set_target_properties(${library} PROPERTIES INSTALL_RPATH ${own_folder})
  install(TARGETS ${library} EXPORT ${library}-targets)
  install(EXPORT ${library}-targets NAMESPACE ocellus:: DESTINATION ${package_dir})

  string(REPLACE _ - pc_name ${library})
  if(NOT BUILD_SHARED_LIBS)
    set(pc_libraries ${static_libraries})
  endif()
  configure_file(cmake/ocellus.pc.in ${pc_name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${pc_name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

ocellus_install_library(ocellus "" "-lOpenCL -pthread")
set(io_libraries "-lyaml-cpp -lpugixml -llzf")
if(OCELLUS_laszip_FOUND)
  string(APPEND io_libraries " -llaszip")
endif()
if(PNG_FOUND)
  string(APPEND io_libraries " -lpng")
endif()
ocellus_install_library(ocellus_io ocellus "${io_libraries}")
install(DIRECTORY include/ocellus TYPE INCLUDE PATTERN opencv.hpp EXCLUDE)
if(TARGET ocellus_opencv)
  ocellus_install_library(ocellus_opencv "ocellus opencv4" "")
  install(FILES include/ocellus/opencv.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/ocellus)
endif()

if(TARGET ocellus-cli)
  set_target_properties(ocellus-cli PROPERTIES INSTALL_RPATH ${own_folder}/${bin_to_lib})
  install(TARGETS ocellus-cli)
  install(PROGRAMS $<TARGET_FILE_DIR:ocellus-cli>/ocellus-enblend${CMAKE_EXECUTABLE_SUFFIX} TYPE BIN)
  install(TARGETS ocellus-codecs
    DESTINATION $<IF:$<PLATFORM_ID:Windows>,${CMAKE_INSTALL_BINDIR},${CMAKE_INSTALL_LIBDIR}/ocellus>)
endif()

configure_package_config_file(cmake/ocellusConfig.cmake.in ocellusConfig.cmake
  INSTALL_DESTINATION ${package_dir} NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(ocellusConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/ocellusConfig.cmake
  ${PROJECT_BINARY_DIR}/ocellusConfigVersion.cmake cmake/ImportLibrary.cmake cmake/OpenCVModule.cmake
  DESTINATION ${package_dir})
install(FILES LICENSE TYPE DOC)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "The Ocellus authors")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
if(NOT BUILD_SHARED_LIBS)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "ocl-icd-opencl-dev, libyaml-cpp-dev, libpugixml-dev, liblzf-dev, libpng-dev")
endif()
include(CPack)
