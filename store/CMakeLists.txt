depositd_module(store PUBLIC core os PRIVATE PkgConfig::pqxx spdlog::spdlog Threads::Threads)
file(GLOB migrations CONFIGURE_DEPENDS migrations/*.sql)
depositd_embed(store migrations.inc ${migrations})
