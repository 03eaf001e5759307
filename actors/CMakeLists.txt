depositd_module(actors PUBLIC workflows PRIVATE ${CAF_CORE} PkgConfig::prometheus spdlog::spdlog)
