# jitscope_add_component(<target> [INCLUDED_AS <path>] SOURCES <file>... [USES <target>...])
#
# Builds one folder as a static library. Its headers are visible, as
# "<folder>/Header.h" or "<path>/Header.h", only to targets that link it. So an
# include that breaks the layers of docs/architecture.md does not compile.
function(jitscope_add_component target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "INCLUDED_AS" "SOURCES;USES")
  if(NOT arg_INCLUDED_AS)
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME arg_INCLUDED_AS)
  endif()
  set(headers ${PROJECT_BINARY_DIR}/headers/${target})
  cmake_path(GET arg_INCLUDED_AS PARENT_PATH parent)
  file(MAKE_DIRECTORY ${headers}/${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${headers}/${arg_INCLUDED_AS} SYMBOLIC)

  set(visibility PUBLIC)
  if(arg_SOURCES)
    add_library(${target} STATIC ${arg_SOURCES})
  else()
    add_library(${target} INTERFACE)
    set(visibility INTERFACE)
  endif()
  target_include_directories(${target} ${visibility} ${headers})
  target_link_libraries(${target} ${visibility} ${arg_USES})
endfunction()

# jitscope_list_sources(<variable> <table> <pattern>)
#
# Gives a source file for each row of a .def table, so that a new row needs no
# change here. The row's first column takes the place of @ in the pattern.
function(jitscope_list_sources variable table pattern)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
  file(READ ${table} text)
  string(REGEX MATCHALL "\n[A-Z]+\\([A-Za-z0-9]+" rows "${text}")
  string(REPLACE @ "\\1" pattern ${pattern})
  list(TRANSFORM rows REPLACE "^.*\\((.*)$" ${pattern})
  set(${variable} ${rows} PARENT_SCOPE)
endfunction()

# Makes a shared library export the jitscope C ABI and nothing else, so that it
# can share a process with any other copy of LLVM or of the C++ templates.
function(jitscope_export_c_abi_only target)
  set(script ${PROJECT_SOURCE_DIR}/cmake/c_abi.map)
  target_link_options(${target} PRIVATE
    LINKER:--version-script=${script} LINKER:--gc-sections)
  # A sanitizer's own symbols are in the program.
  if(NOT JITSCOPE_SANITIZED)
    target_link_options(${target} PRIVATE LINKER:-z,defs)
  endif()
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${script})
endfunction()
