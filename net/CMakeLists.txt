depositd_module(net PUBLIC codec PRIVATE Boost::url OpenSSL::SSL spdlog::spdlog Threads::Threads
                ZLIB::ZLIB)
