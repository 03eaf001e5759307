depositd_module(codec PUBLIC fmt::fmt PRIVATE Boost::headers date::date OpenSSL::Crypto PkgConfig::cryptopp)
# GCC 12 raises a false alarm within the date library's parser.
set_source_files_properties(time.cpp PROPERTIES COMPILE_OPTIONS
                            "-Wno-maybe-uninitialized;-Wno-unknown-warning-option")
# Decoders spend much of their time in these loops.
set_source_files_properties(base58.cpp hex.cpp PROPERTIES COMPILE_OPTIONS -O3)
