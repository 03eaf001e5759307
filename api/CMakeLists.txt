depositd_module(api PUBLIC actors PRIVATE ${CSV} PkgConfig::prometheus PkgConfig::qrcodegen
                                         simdjson::simdjson spdlog::spdlog)

set(web "${PROJECT_SOURCE_DIR}/web")
set(embedded "${CMAKE_CURRENT_BINARY_DIR}/embedded")
set(pages "${embedded}/pages.inc" "${embedded}/checkout.inc")
file(GLOB_RECURSE web_sources CONFIGURE_DEPENDS "${web}/*")
add_custom_command(OUTPUT ${pages} COMMAND "${NODE}" "${web}/build.js" "${embedded}"
                   DEPENDS "${PROJECT_SOURCE_DIR}/package-lock.json" ${web_sources})
add_custom_target(pages DEPENDS ${pages})
add_dependencies(api pages)
target_include_directories(api PRIVATE "${embedded}")
