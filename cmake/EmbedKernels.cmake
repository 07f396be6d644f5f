# Embeds the files of cl/ as byte arrays (MSVC limits the length of a string literal). Included, it
# defines ocellus_embed_kernels; run as a script, it writes the source that the rule promises.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  # Sets `variable` to a source that defines embedded_files() and is remade when a file changes.
  function(ocellus_embed_kernels variable)
    set(root ${PROJECT_SOURCE_DIR}/cl)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${root}/*.cl ${root}/*.h)
    string(SHA1 names "${files}") # in the command line, so that removing a file remakes it too
    add_custom_command(OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -DROOT=${root} -DOUTPUT=${output} -DNAMES=${names}
              -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      COMMENT "Embedding the OpenCL sources"
      VERBATIM)
    set(${variable} ${output} PARENT_SCOPE)
  endfunction()
  return()
endif()

file(GLOB_RECURSE paths RELATIVE ${ROOT} ${ROOT}/*.cl ${ROOT}/*.h)
file(WRITE ${OUTPUT}.draft "#include \"runtime/sources.hpp\"\n\n")
set(entries "")
foreach(path IN LISTS paths)
  string(MAKE_C_IDENTIFIER ${path} name)
  file(READ ${ROOT}/${path} bytes HEX)
  string(REGEX REPLACE ".." "0x\\0," bytes "${bytes}")
  file(APPEND ${OUTPUT}.draft "static const unsigned char ${name}[] = {${bytes}0};\n")
  string(APPEND entries "        {\"${path}\", reinterpret_cast<const char*>(${name})},\n")
endforeach()
file(APPEND ${OUTPUT}.draft "
std::vector<ocellus::detail::EmbeddedFile> ocellus::detail::embedded_files() {
    return {\n${entries}    };
}
")
file(RENAME ${OUTPUT}.draft ${OUTPUT})
