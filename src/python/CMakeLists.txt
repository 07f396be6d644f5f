# The native half of the Python package. `pip install .` builds it; see pyproject.toml.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

set(NB_HAS_MTLS_GNU2 FALSE) # a flag that clang-tidy 14 refuses
ocellus_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
nanobind_add_module(ocellus_python NB_SUPPRESS_WARNINGS ${sources})
ocellus_compile_options(ocellus_python)
target_link_libraries(ocellus_python PRIVATE ocellus::io)
install(TARGETS ocellus_python LIBRARY DESTINATION ocellus COMPONENT python)

# The package can be imported from the build tree too, with python/ on PYTHONPATH.
set(package ${PROJECT_BINARY_DIR}/python/ocellus)
set_target_properties(ocellus_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/ocellus ocellus/*.py)
foreach(file ${files})
  configure_file(ocellus/${file} ${package}/${file} COPYONLY)
endforeach()

# Type hints and the keywords' documentation are written from the module and its option tables.
set(writer ${CMAKE_CURRENT_SOURCE_DIR}/write_hints.py)
set_target_properties(ocellus_python PROPERTIES LINK_DEPENDS ${writer})
add_custom_command(TARGET ocellus_python POST_BUILD VERBATIM
  BYPRODUCTS ${package}/_options.py ${package}/_core.pyi
  COMMAND Python::Interpreter -B ${writer} $<TARGET_FILE_DIR:ocellus_python>)
install(FILES $<TARGET_FILE_DIR:ocellus_python>/_options.py $<TARGET_FILE_DIR:ocellus_python>/_core.pyi
  DESTINATION ocellus COMPONENT python)
