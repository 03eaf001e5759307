depositd_module(chains PUBLIC async core PRIVATE Boost::url simdjson::simdjson)
