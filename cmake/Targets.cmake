# What all of our targets have in common.

# Sets `variable` to the sources under the folders named, and configures again when they change.
function(ocellus_sources variable)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${patterns})
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

function(ocellus_compile_options target)
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3 /utf-8 /permissive- /bigobj
      $<$<BOOL:${OCELLUS_WERROR}>:/WX>)
    target_compile_definitions(${target} PRIVATE NOMINMAX _CRT_SECURE_NO_WARNINGS)
  else()
    # Tables made on the host feed labels, so they too must round alike on every processor.
    target_compile_options(${target} PRIVATE -ffp-contract=off
      -Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${OCELLUS_WERROR}>:-Werror>)
  endif()
endfunction()

# Adds the library `target`, known to users as ocellus::`alias`, and `target`_internal, through
# which the tests and tools reach what a shared library hides. `part` selects the export macro.
function(ocellus_library target alias part)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "SOURCES;PUBLIC;PRIVATE;INTERNAL")
  set(private_includes ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/cl)

  add_library(${target}_objects OBJECT ${arg_SOURCES})
  ocellus_compile_options(${target}_objects)
  set_target_properties(${target}_objects PROPERTIES POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_compile_definitions(${target}_objects PRIVATE OCELLUS_BUILDING_${part}
    $<$<BOOL:${BUILD_SHARED_LIBS}>:OCELLUS_SHARED>)
  target_include_directories(${target}_objects PRIVATE
    ${PROJECT_SOURCE_DIR}/include ${private_includes})
  target_link_libraries(${target}_objects PRIVATE ${arg_PUBLIC} ${arg_PRIVATE} ${arg_INTERNAL})

  add_library(${target} $<TARGET_OBJECTS:${target}_objects>)
  add_library(ocellus::${alias} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${alias} LINKER_LANGUAGE CXX
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  target_compile_features(${target} PUBLIC cxx_std_17)
  target_compile_definitions(${target} INTERFACE $<$<BOOL:${BUILD_SHARED_LIBS}>:OCELLUS_SHARED>)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${target} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})

  if(BUILD_SHARED_LIBS)
    if(CMAKE_SYSTEM_NAME MATCHES "Linux|BSD")
      target_link_options(${target} PRIVATE LINKER:--no-undefined
        LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
    endif()
    add_library(${target}_internal STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:${target}_objects>)
    set_target_properties(${target}_internal PROPERTIES LINKER_LANGUAGE CXX)
    list(TRANSFORM arg_PUBLIC REPLACE "^ocellus$" "ocellus_internal")
    target_link_libraries(${target}_internal PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  else()
    add_library(${target}_internal INTERFACE)
    target_link_libraries(${target}_internal INTERFACE ${target})
  endif()
  target_include_directories(${target}_internal INTERFACE
    ${PROJECT_SOURCE_DIR}/include ${private_includes})
endfunction()
