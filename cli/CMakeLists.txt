file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(depositd ${sources})
depositd_expose_headers(depositd PRIVATE)
target_link_libraries(depositd PRIVATE api sandbox CLI11::CLI11 spdlog::spdlog)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS
                            DEPOSITD_VERSION="${PROJECT_VERSION}")
# A sanitizer brings its own allocator.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_link_libraries(depositd PRIVATE PkgConfig::jemalloc)
endif()
