cmake_minimum_required(VERSION 3.25)
project(depositd VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
# GCC takes the source files of a unity build for headers.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)

include(cmake/dependencies.cmake)
include(cmake/module.cmake)

# Each may use only those before it.
foreach(folder IN ITEMS async codec os core net chains keys config store events workflows actors api
                        sandbox cli bench tests fuzz packaging)
  add_subdirectory(${folder})
endforeach()
