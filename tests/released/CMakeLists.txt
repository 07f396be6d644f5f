# The programs and files of past releases. README.md says why they are never edited.

# Further arguments go to the program.
function(released_program source library)
  get_filename_component(name ${source} NAME_WLE)
  set(target ocellus_released_${name})
  add_executable(${target} ${source})
  ocellus_compile_options(${target})
  target_link_libraries(${target} PRIVATE ${library})
  if(NOT MSVC)
    # A later release may append a field or deprecate a name. -O0 keeps the build short.
    target_compile_options(${target} PRIVATE
      -O0 -Wno-missing-field-initializers -Wno-deprecated-declarations)
  endif()
  add_test(NAME released.${name} COMMAND ${target} ${ARGN})
endfunction()

foreach(name umbrella runtime memory depth superpixels freespace polylines octree voronoi)
  released_program(cpp/${name}.cpp ocellus::ocellus)
endforeach()
foreach(name pictures clouds volumes panoramas)
  released_program(0.2/cpp/${name}.cpp ocellus::ocellus)
endforeach()
released_program(0.2/cpp/files.cpp ocellus::io
  ${CMAKE_CURRENT_SOURCE_DIR}/0.2/stored ${CMAKE_CURRENT_BINARY_DIR}/written-0.2)
released_program(cpp/io.cpp ocellus::io
  ${CMAKE_CURRENT_SOURCE_DIR}/stored ${CMAKE_CURRENT_BINARY_DIR}/written)
if(TARGET ocellus::opencv)
  released_program(cpp/opencv.cpp ocellus::opencv)
endif()

function(released_pytest name path python environment)
  add_test(NAME released.${name} COMMAND ${python} -B -m pytest -q -p no:cacheprovider
    ${CMAKE_CURRENT_SOURCE_DIR}/${path})
  set_tests_properties(released.${name} PROPERTIES ENVIRONMENT "${environment}")
endfunction()

if(TARGET ocellus-cli AND OCELLUS_TEST_PYTHON)
  # Starting the command takes most of the time, so each file is a test that can run in parallel.
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
    command/test_*.py 0.2/command/test_*.py)
  foreach(file ${files})
    string(REGEX MATCH "test_released_([a-z]+)" unused ${file})
    released_pytest(command.${CMAKE_MATCH_1} ${file} ${OCELLUS_TEST_PYTHON}
      "OCELLUS_CLI=$<TARGET_FILE:ocellus-cli>;PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/command")
  endforeach()
endif()
if(OCELLUS_BUILD_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  released_pytest(python python Python::Interpreter PYTHONPATH=${PROJECT_BINARY_DIR}/python)
  released_pytest(python.0.2 0.2/python Python::Interpreter PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()
