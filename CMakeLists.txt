cmake_minimum_required(VERSION 4.4)
project(depositd VERSION 0.2.0 LANGUAGES CXX)

# Clang builds only the fuzz targets.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "depositd needs GCC 16 or later, and this is ${CMAKE_CXX_COMPILER_VERSION}.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# The project has no C++ modules, and a scan for them would preprocess every file twice.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
# GCC takes the source files of a unity build for headers.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
# Clang does not know `gnu::no_dangling`.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-unknown-attributes>)

include(cmake/dependencies.cmake)
include(cmake/module.cmake)

# Each may use only those before it.
foreach(folder IN ITEMS async codec os core net chains rates keys config store events workflows actors
                        api sandbox cli bench tests fuzz packaging)
  add_subdirectory(${folder})
endforeach()
