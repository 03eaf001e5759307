depositd_module(workflows PUBLIC config events store PRIVATE spdlog::spdlog)
