depositd_module(net PUBLIC codec PRIVATE Boost::url OpenSSL::SSL spdlog::spdlog Threads::Threads
                ZLIB::ZLIB)
# clang-tidy looks for its settings beside the unit that it is given.
configure_file(.clang-tidy .clang-tidy COPYONLY)
