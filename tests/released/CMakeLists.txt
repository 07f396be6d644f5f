# The programs and files of past releases. README.md says why they are never edited.

function(released_pytest name python environment)
  add_test(NAME released.${name} COMMAND ${python} -B -m pytest -q -p no:cacheprovider
    ${CMAKE_CURRENT_SOURCE_DIR}/${name})
  set_tests_properties(released.${name} PROPERTIES ENVIRONMENT ${environment})
endfunction()

if(TARGET ocellus-cli AND OCELLUS_TEST_PYTHON)
  released_pytest(command ${OCELLUS_TEST_PYTHON} OCELLUS_CLI=$<TARGET_FILE:ocellus-cli>)
endif()
if(OCELLUS_BUILD_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  released_pytest(python Python::Interpreter PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()
