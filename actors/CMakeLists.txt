depositd_module(actors PUBLIC workflows PRIVATE ${CAF_CORE} spdlog::spdlog)
