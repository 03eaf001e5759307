file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(depositd-tests ${sources})
depositd_expose_headers(depositd-tests PRIVATE)
target_link_libraries(depositd-tests PRIVATE api sandbox Catch2::Catch2WithMain caf
                      spdlog::spdlog ZLIB::ZLIB)
# Tests wait for the product and not for themselves, so a quick build is worth more.
target_compile_options(depositd-tests PRIVATE -O0)
target_compile_definitions(depositd-tests PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           PROGRAM="$<TARGET_FILE:depositd>")
set_target_properties(depositd-tests PROPERTIES UNITY_BUILD_BATCH_SIZE 20)
# clang-tidy looks for its settings beside the unit that it is given.
configure_file(.clang-tidy .clang-tidy COPYONLY)
add_dependencies(depositd-tests depositd)
