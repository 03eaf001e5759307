depositd_module(api PUBLIC actors PRIVATE spdlog::spdlog)
