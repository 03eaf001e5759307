file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(depositd-bench ${sources})
depositd_expose_headers(depositd-bench PRIVATE)
target_link_libraries(depositd-bench PRIVATE config events sandbox store CLI11::CLI11
                                            simdjson::simdjson)
# Its own loops are not what is measured.
target_compile_options(depositd-bench PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_definitions(depositd-bench PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(depositd-bench depositd)
