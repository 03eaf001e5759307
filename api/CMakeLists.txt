depositd_module(api PUBLIC actors PRIVATE ${CSV} PkgConfig::prometheus PkgConfig::qrcodegen
                                         simdjson::simdjson spdlog::spdlog)
set(web "${PROJECT_SOURCE_DIR}/web")
depositd_embed(api checkout.inc "${web}/checkout.html" "${web}/checkout.css" "${web}/checkout.js")

file(GLOB_RECURSE web_sources CONFIGURE_DEPENDS "${web}/console/*" "${web}/openapi/*")
set(pages "${CMAKE_CURRENT_BINARY_DIR}/embedded/pages.inc")
add_custom_command(OUTPUT "${pages}" COMMAND "${NODE}" "${web}/build.js" "${pages}"
                   DEPENDS "${web}/build.js" "${PROJECT_SOURCE_DIR}/package-lock.json" ${web_sources})
add_custom_target(pages DEPENDS "${pages}")
add_dependencies(api pages)
