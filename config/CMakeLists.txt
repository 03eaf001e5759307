depositd_module(config PUBLIC chains keys net os rates PRIVATE tomlplusplus::tomlplusplus)
depositd_embed(config presets.inc "${CMAKE_CURRENT_SOURCE_DIR}/presets.toml")
