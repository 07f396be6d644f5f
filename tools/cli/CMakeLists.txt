# The command links only the public targets, so no private header is within its reach.
ocellus_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_executable(ocellus-cli ${sources})
ocellus_compile_options(ocellus-cli)
set_target_properties(ocellus-cli PROPERTIES OUTPUT_NAME ocellus)
target_include_directories(ocellus-cli PRIVATE ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(ocellus-cli PRIVATE
  ocellus_self_test ocellus::ocellus ocellus::io ocellus::opencv
  opencv_imgproc PNG::PNG JPEG::JPEG TIFF::TIFF imported::exif ${CMAKE_DL_LIBS}
  PkgConfig::OpenEXR imported::nifti2 ZLIB::ZLIB imported::pugixml
  CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads)

# The same program under the name that Hugin is given.
add_custom_command(TARGET ocellus-cli POST_BUILD WORKING_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
  COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE_NAME:ocellus-cli>
          ocellus-enblend${CMAKE_EXECUTABLE_SUFFIX})

file(RELATIVE_PATH codecs_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/ocellus)
set_source_files_properties(formats/codecs_module.cpp PROPERTIES COMPILE_DEFINITIONS
  "OCELLUS_CODECS_FOLDER=\"${codecs_folder}\";OCELLUS_CODECS_NAME=\"ocellus-codecs${CMAKE_SHARED_MODULE_SUFFIX}\"")

# Parsing the arguments takes no time, but optimising the parser takes long.
if(NOT MSVC)
  set_source_files_properties(engine/arguments.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()

set_source_files_properties(device_check.cpp PROPERTIES COMPILE_DEFINITIONS
  "OCELLUS_BUILT_FOR=\"${CMAKE_SYSTEM_NAME} ${CMAKE_SYSTEM_PROCESSOR} by ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}\"")
