# One CTest test for each pytest file. They need a Python with their oracles.

if(NOT TARGET ocellus-cli)
  return()
endif()

set(modules "pytest, numpy, PIL, cv2, scipy, sklearn, yaml, tifffile, nibabel")
foreach(python /usr/bin/python3 python3 python)
  if(NOT OCELLUS_TEST_PYTHON)
    execute_process(COMMAND ${python} -c "import ${modules}"
      RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
    if(status EQUAL 0)
      set(OCELLUS_TEST_PYTHON ${python} CACHE STRING "The Python that runs the command's tests")
    endif()
  endif()
endforeach()
if(NOT OCELLUS_TEST_PYTHON)
  message(STATUS "No Python can import ${modules}: the command is not tested")
  return()
endif()

file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file ${files})
  get_filename_component(name ${file} NAME_WE)
  string(REPLACE test_ cli. name ${name})
  add_test(NAME ${name} COMMAND ${OCELLUS_TEST_PYTHON} -B -m pytest -q -rs -p no:cacheprovider ${file})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT OCELLUS_CLI=$<TARGET_FILE:ocellus-cli>)
endforeach()
