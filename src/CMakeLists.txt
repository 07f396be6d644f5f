ocellus_sources(core_sources runtime primitives geometry image depth cloud volume)
ocellus_embed_kernels(embedded_source)
ocellus_library(ocellus ocellus CORE
  SOURCES ${core_sources} ${embedded_source}
  PRIVATE OpenCL::OpenCL Threads::Threads
  INTERNAL Eigen3::Eigen)
target_include_directories(ocellus_objects SYSTEM PRIVATE ${OCELLUS_CLHPP_INCLUDE_DIR})
set_source_files_properties(runtime/device.cpp PROPERTIES
  COMPILE_DEFINITIONS OCELLUS_VERSION="${PROJECT_VERSION}")

ocellus_sources(io_sources io)
if(OCELLUS_laszip_FOUND)
  set(laszip_target imported::laszip)
  set_source_files_properties(io/clouds/las/laz.cpp PROPERTIES COMPILE_DEFINITIONS OCELLUS_HAS_LASZIP)
endif()
if(PNG_FOUND)
  set(io_png PNG::PNG)
  set_source_files_properties(io/map_picture.cpp PROPERTIES COMPILE_DEFINITIONS OCELLUS_HAS_PNG)
endif()
ocellus_library(ocellus_io io IO
  SOURCES ${io_sources}
  PUBLIC ocellus
  PRIVATE ${OCELLUS_YAML_TARGET} imported::pugixml imported::lzf ${laszip_target} ${io_png}
  INTERNAL Eigen3::Eigen)

ocellus_sources(opencv_sources opencv)
if(OCELLUS_WITH_OPENCV AND TARGET opencv_core)
  ocellus_library(ocellus_opencv opencv OPENCV
    SOURCES ${opencv_sources}
    PUBLIC ocellus opencv_core
    PRIVATE OpenCL::OpenCL)
endif()
