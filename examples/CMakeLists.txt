# Each example is also a test, which passes if it prints what its scene's truth says it must.

function(ocellus_example name expected)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "LINK;RUN")
  add_executable(example_${name} ${name}.cpp)
  ocellus_compile_options(example_${name})
  target_link_libraries(example_${name} PRIVATE ocellus::ocellus ${arg_LINK})
  add_test(NAME example.${name} COMMAND example_${name} ${arg_RUN})
  set_tests_properties(example.${name} PROPERTIES PASS_REGULAR_EXPRESSION ${expected})
endfunction()

ocellus_example(polylines "\\(69.5, 79.5\\)")
ocellus_example(distance "pole: 21 degrees")
ocellus_example(chain "^(69[0-9]|700) pixels" LINK OpenCL::OpenCL)
ocellus_example(video_loop "^0 1 2 3 4 ")

if(TARGET ocellus-samples)
  set(photo ${PROJECT_SOURCE_DIR}/samples/coffee.jpg)
  add_test(NAME example.inputs COMMAND ocellus-samples ${photo} inputs)
  ocellus_example(superpixels "^(5[5-9]|6[0-2])[0-9] superpixels"
    LINK ocellus::opencv opencv_imgcodecs RUN ${photo})
  ocellus_example(freespace "height 1.6[45]" LINK ocellus::io ocellus::opencv opencv_imgcodecs
    RUN inputs/street_disparity.png inputs/street.yaml)
  ocellus_example(neighbors "spacing 0.01" LINK ocellus::io RUN inputs/room.ply)
  set_tests_properties(example.inputs PROPERTIES FIXTURES_SETUP inputs)
  set_tests_properties(example.freespace example.neighbors PROPERTIES FIXTURES_REQUIRED inputs)
endif()

add_test(NAME example.quoted COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/CheckQuoted.cmake)
