# What a shell's user gets with the installed command: completion and man pages.

install(FILES ocellus.bash RENAME ocellus
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

find_program(OCELLUS_HELP2MAN help2man)
if(NOT OCELLUS_HELP2MAN)
  ocellus_missing(help2man "the man pages")
elseif(NOT CMAKE_CROSSCOMPILING)
  install(CODE "
    set(help2man \"${OCELLUS_HELP2MAN}\")
    set(program \"$<TARGET_FILE:ocellus-cli>\")
    set(version ${PROJECT_VERSION})
    set(scratch \"${CMAKE_CURRENT_BINARY_DIR}/man\")
    set(destination \"${CMAKE_INSTALL_MANDIR}/man1\")
    cmake_path(ABSOLUTE_PATH destination BASE_DIRECTORY \"\${CMAKE_INSTALL_PREFIX}\")
    include(\"${CMAKE_CURRENT_SOURCE_DIR}/ManPages.cmake\")")
endif()
