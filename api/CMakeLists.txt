depositd_module(api PUBLIC actors PRIVATE ${CSV} PkgConfig::prometheus PkgConfig::qrcodegen
                                         simdjson::simdjson spdlog::spdlog)
set(web "${PROJECT_SOURCE_DIR}/web")
depositd_embed(api checkout.inc "${web}/checkout.html" "${web}/checkout.css" "${web}/checkout.js")
