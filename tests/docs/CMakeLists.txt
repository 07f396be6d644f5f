find_package(Python REQUIRED COMPONENTS Interpreter)
add_test(NAME docs
  COMMAND Python::Interpreter -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(docs PROPERTIES ENVIRONMENT
  "PYTHONPATH=${PROJECT_SOURCE_DIR}/tools/docs;OCELLUS_BUILD_DIR=${PROJECT_BINARY_DIR}")
