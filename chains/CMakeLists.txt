depositd_module(chains PUBLIC async core PRIVATE Boost::url  PkgConfig::secp256k1
                                                 simdjson::simdjson)
