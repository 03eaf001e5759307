depositd_module(actors PUBLIC workflows PRIVATE caf PkgConfig::prometheus spdlog::spdlog)
