# Runs at install time: a man page for `program`, and for each of its commands, from their help.

function(install_man_page name call summary)
  execute_process(COMMAND_ERROR_IS_FATAL ANY
    COMMAND ${help2man} --no-info --name=${summary} --version-string=${version} ${ARGN}
            --source=Ocellus --output=${scratch}/${name}.1 ${call})
  file(INSTALL ${scratch}/${name}.1 DESTINATION ${destination})
endfunction()

file(MAKE_DIRECTORY ${scratch})
execute_process(COMMAND ${program} --help OUTPUT_VARIABLE overview COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE ";" "," overview "${overview}")
string(REGEX MATCHALL "\n  [a-z]+ +[^\n]+" lines "${overview}")

# help2man names a page after the first word of its call, so that must be the bare name.
get_filename_component(folder ${program} DIRECTORY)
set(ENV{PATH} "${folder}:$ENV{PATH}")
set(others "")
foreach(line IN LISTS lines)
  string(REGEX MATCH "([a-z]+) +(.+)" unused "${line}")
  list(APPEND others "ocellus-${CMAKE_MATCH_1}(1)")
  install_man_page(ocellus-${CMAKE_MATCH_1} "ocellus ${CMAKE_MATCH_1}" "${CMAKE_MATCH_2}")
endforeach()
list(JOIN others ", " others)
file(WRITE ${scratch}/others.h2m "[see also]\n${others}\n")
install_man_page(ocellus ocellus "geometry from pictures, depth maps and point clouds"
  --include=${scratch}/others.h2m)
