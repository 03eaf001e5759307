# Lets `target` and its users include the current folder's headers as "folder/file.hpp".
# No other folder is on that path, so including from an undeclared dependency fails the build.
function(depositd_expose_headers target scope)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  set(root "${CMAKE_CURRENT_BINARY_DIR}/include")
  file(MAKE_DIRECTORY "${root}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${root}/${folder}" SYMBOLIC)
  target_include_directories(${target} ${scope} "${root}")
endfunction()

# Makes the current folder a library: depositd_module(name [PUBLIC ...] [PRIVATE ...]).
function(depositd_module name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(${name} STATIC ${sources})
  depositd_expose_headers(${name} PUBLIC)
  target_link_libraries(${name} ${ARGN})
endfunction()

# Writes `output`, which holds the text of each further file as a C++ literal, comma-separated.
function(depositd_embed target output)
  set(literals "")
  foreach(path IN LISTS ARGN)
    file(READ "${path}" text)
    string(APPEND literals "R\"embedded(${text})embedded\",\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
  endforeach()
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/embedded")
  file(CONFIGURE OUTPUT "${folder}/${output}" CONTENT "@literals@" @ONLY)
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()
